//! The enumerated values of the data file. The build script also includes this module.

kit_model::choices! {
    /// The reliability of a source, in descending order.
    pub enum Confidence {
        Reported = "reported": "reported rule",
        Provider = "provider": "one provider's term",
        Estimate = "estimate": "estimate",
        Unverified = "unverified": "unverified",
    }
}

kit_model::choices! {
    /// In alphabetical order of label, which is the column's sort order.
    pub enum Family {
        Account = "account": "Bank collection",
        Card = "card": "Card",
        Clearing = "clearing": "Clearing",
        Instant = "instant": "Instant",
        Qr = "qr": "QR",
        Wallet = "wallet": "Wallet",
    }
}

kit_model::choices! {
    /// Whether a payment goes to a bank account or to a merchant.
    pub enum Purpose {
        Transfer = "transfer": "Transfer",
        Checkout = "checkout": "Checkout",
    }
}

kit_model::choices! {
    /// A merchant's class, which selects a fee tier.
    pub enum Merchant {
        Regular = "regular": "Small to large",
        Micro = "micro": "Micro",
        Education = "education": "Education",
        Fuel = "fuel": "Fuel station",
        PublicService = "public-service": "Public service",
        Government = "government": "Tax, aid, donation",
    }
}

kit_model::choices! {
    /// The mechanism that prevents a retry from paying twice, from most to least explicit.
    pub enum Idempotency {
        Key = "key": "Gateway's key",
        Refused = "refused": "Repeat refused",
        Reference = "reference": "Your reference",
        SingleUse = "single-use": "Single-use code",
        Account = "account": "Account number",
    }
}

kit_model::choices! {
    /// A recourse that has no known deadline, from least to most useful.
    pub enum Remedy {
        NoChargeback = "no-chargeback": "No chargeback",
        NotOffered = "not-offered": "Not offered",
        NewTransfer = "new-transfer": "New transfer",
        Acquirer = "acquirer": "Via acquirer",
    }
}
