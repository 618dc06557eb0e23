// Defines <fieldlab-LAB> for each lab. A lab's module is fetched when one of its elements nears the viewport.

/**
 * The exports of a lab's wasm module (see src/element.rs).
 * @typedef {{
 *   setAttributes(attributes: string[]): void, setVisible(isVisible: boolean): void, setPlaying(isPlaying: boolean): void,
 *   resetSettings(): void, createReport(): string, free(): void
 * }} LabInstance
 * @typedef {{
 *   default(options: { module_or_path: Response }): Promise<unknown>,
 *   connectLoader(loaderServices: typeof services, onPanic: (message: string) => void): void,
 *   LabInstance: new (parent: HTMLElement, attributes: string[], pageUrl: string, shouldAutoplay: boolean, onChange: () => void) => LabInstance
 * }} LabModule
 * @typedef {{ glue(): Promise<LabModule>, wasm: URL, style: URL }} LabFiles
 */

/** @type {{ site: string | null, style: URL, dialogs(): Promise<typeof import("./dialogs.js")>, labs: Record<string, LabFiles> }} */
// @ts-expect-error: the fieldlab command substitutes this value.
const manifest = MANIFEST; // eslint-disable-line no-undef

/** @type {Map<string, Promise<any>>} */
const loadCache = new Map();

/**
 * Shares one load among elements. Initializing a module twice would replace the first instance's memory.
 * @template T
 * @param {string} key
 * @param {() => Promise<T>} load
 * @returns {Promise<T>}
 */
function loadOnce(key, load) {
  if (!loadCache.has(key)) {
    loadCache.set(key, load());
    // A failure is not cached, so a later element retries.
    loadCache.get(key)?.catch(() => loadCache.delete(key));
  }
  return /** @type {Promise<T>} */ (loadCache.get(key));
}

/** @param {URL} url */
async function fetchAsset(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} returned status ${response.status}`);
  return response;
}

/**
 * `panicSignal` is aborted, with an Error as its reason, if the module panics.
 * @param {LabFiles} files
 */
async function loadLab({ glue, wasm }) {
  const [module, response] = await Promise.all([glue(), fetchAsset(wasm)]);
  await module.default({ module_or_path: response });
  const controller = new AbortController();
  // The handler runs inside the panicking call, so listeners must wait until that call has trapped.
  module.connectLoader(services, (message) => queueMicrotask(() => controller.abort(new Error(message))));
  return { LabInstance: module.LabInstance, panicSignal: controller.signal };
}

/**
 * An adopted style sheet is allowed even where a content security policy forbids a style element.
 * @param {URL} url
 */
const loadStyleSheet = (url) => loadOnce(url.href, async () => new CSSStyleSheet().replace(await (await fetchAsset(url)).text()));

/**
 * The shadow root of the lab that was clicked last. Dialogs open inside it.
 * @type {WeakRef<ShadowRoot> | undefined}
 */
let activeRoot;

/**
 * @param {(dialogs: typeof import("./dialogs.js"), lab: Element) => void} open
 */
async function openDialog(open) {
  const lab = activeRoot?.deref()?.querySelector(".lab");
  if (lab) open(await manifest.dialogs(), lab);
}

// A sandboxed frame has neither clipboard nor downloads, and an attempt would only log an error.
const isSandboxed = () => origin === "null";

/** The browser services that labs call (see src/runtime/loader.rs). */
const services = {
  /**
   * @param {string} text
   * @param {() => void} onCopied
   */
  async tryCopyText(text, onCopied) {
    const isCopied = !isSandboxed() && (await navigator.clipboard?.writeText(text).then(() => true, () => false));
    if (isCopied) onCopied();
    return isCopied;
  },

  /**
   * @param {string} text
   * @param {() => void} onCopied
   */
  async copyText(text, onCopied) {
    if (!(await services.tryCopyText(text, onCopied))) await openDialog((dialogs, lab) => dialogs.openTextDialog(lab, text));
  },

  /**
   * @param {string} fileName
   * @param {string} text
   */
  async downloadText(fileName, text) {
    if (isSandboxed()) return openDialog((dialogs, lab) => dialogs.openTextDialog(lab, text));
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: fileName }).click();
    setTimeout(URL.revokeObjectURL, 10_000, href);
  },

  /**
   * @param {string} shareUrl
   * @param {string} title
   */
  openEmbedDialog: (shareUrl, title) => openDialog((dialogs, lab) => dialogs.openEmbedDialog(lab, shareUrl, title)),
};

/** @param {string} name */
const createLabElementClass = (name) =>
  class extends HTMLElement {
    /** @type {LabInstance | undefined} */
    #instance;
    /** @type {AbortController | undefined} Aborted when the element leaves the document. */
    #connection;
    #isVisible = false;
    /** @type {boolean | undefined} Set by play() and pause(), which may be called before the lab is mounted. */
    #requestedPlayback;

    connectedCallback() {
      if (this.#connection) return;
      this.#connection = new AbortController();
      const { signal } = this.#connection;
      this.dataset.state = "loading";
      const proximityObserver = new IntersectionObserver(
        (entries) => {
          if (!entries.some((entry) => entry.isIntersecting)) return;
          proximityObserver.disconnect();
          this.#mountLab(signal);
        },
        { rootMargin: "600px" },
      );
      const visibilityObserver = new IntersectionObserver((entries) => {
        this.#isVisible = entries[entries.length - 1].isIntersecting;
        this.#instance?.setVisible(this.#isVisible);
      });
      const attributeObserver = new MutationObserver(() => this.#instance?.setAttributes(this.#collectAttributes()));
      proximityObserver.observe(this);
      visibilityObserver.observe(this);
      attributeObserver.observe(this, { attributes: true });
      for (const observer of [proximityObserver, visibilityObserver, attributeObserver]) {
        signal.addEventListener("abort", () => observer.disconnect());
      }
    }

    disconnectedCallback() {
      // Moving an element removes and reinserts it, and must keep the run.
      setTimeout(() => {
        if (this.isConnected) return;
        this.#connection?.abort();
        this.#instance?.free();
        this.#connection = this.#instance = this.#requestedPlayback = undefined;
        this.shadowRoot?.replaceChildren(document.createElement("slot"));
      });
    }

    play() {
      this.#requestedPlayback = true;
      this.#instance?.setPlaying(true);
    }

    pause() {
      this.#requestedPlayback = false;
      this.#instance?.setPlaying(false);
    }

    reset() {
      this.#instance?.resetSettings();
    }

    /** @returns {unknown} The report that Download saves, or undefined unless the lab is mounted. */
    report() {
      return this.#instance && JSON.parse(this.#instance.createReport());
    }

    /** @param {AbortSignal} signal Aborted if the element leaves the document. */
    async #mountLab(signal) {
      const files = manifest.labs[name];
      /** @type {AbortSignal | undefined} */
      let panicSignal;
      try {
        const [lab, ...styleSheets] = await Promise.all([loadOnce(name, () => loadLab(files)), loadStyleSheet(manifest.style), loadStyleSheet(files.style)]);
        if (signal.aborted) return;
        panicSignal = lab.panicSignal;
        panicSignal.throwIfAborted();
        const root = this.#getShadowRoot();
        const container = document.createElement("div");
        container.addEventListener("click", () => (activeRoot = new WeakRef(root)), true);
        const shouldAutoplay = this.#requestedPlayback ?? !matchMedia("(prefers-reduced-motion: reduce)").matches;
        this.#instance = new lab.LabInstance(container, this.#collectAttributes(), this.#getPageUrl(), shouldAutoplay, () => this.#dispatchLabEvent("change"));
        this.#instance.setVisible(this.#isVisible);
        panicSignal.addEventListener("abort", () => this.#handlePanic(lab.panicSignal.reason), { signal });
        root.adoptedStyleSheets = styleSheets;
        root.replaceChildren(container);
        this.querySelector(":scope > .lab.is-static")?.remove();
        this.dataset.state = "ready";
        this.#dispatchLabEvent("ready");
      } catch (error) {
        // A panic during mounting throws a trap here, one microtask before its message arrives.
        queueMicrotask(() => this.#showError("This lab could not be loaded.", panicSignal?.reason ?? error));
      }
    }

    /**
     * All elements of a lab share its module's memory, so a panic stops every one of them.
     * @param {Error} error
     */
    #handlePanic(error) {
      const instance = this.#instance;
      this.#instance = undefined;
      this.#showError(`This lab stopped because of an internal error (${error.message}).`, error);
      try {
        instance?.free();
      } catch {
        // Freeing stops the clock, but traps again if the panic left a lock held.
      }
    }

    /**
     * @param {string} message
     * @param {unknown} error The `detail` of the `fieldlab-error` event.
     */
    #showError(message, error) {
      const pageUrl = this.#getPageUrl();
      const link = Object.assign(document.createElement("a"), { href: pageUrl, textContent: "Open it on its own page." });
      const paragraph = Object.assign(document.createElement("p"), { role: "alert" });
      paragraph.append(`${message} `, pageUrl && link);
      this.#getShadowRoot().replaceChildren(document.createElement("slot"), paragraph);
      this.dataset.state = "error";
      this.#dispatchLabEvent("error", error);
    }

    #getShadowRoot() {
      return this.shadowRoot ?? this.attachShadow({ mode: "open" });
    }

    /** The URL of the lab's own page, or an empty string if the site is unknown. */
    #getPageUrl() {
      const site = this.getAttribute("site")?.replace(/\/?$/, "/") ?? manifest.site;
      return site && /^https?:/.test(site) && URL.canParse(site) ? new URL(`labs/${name}/`, site).href : "";
    }

    /** Alternating names and values. On the site's own lab pages, they include the URL's query. */
    #collectAttributes() {
      const query = this.hasAttribute("from-address") ? [...new URLSearchParams(location.search)] : [];
      return [...query, ...[...this.attributes].map(({ name, value }) => [name, value])].flat();
    }

    /**
     * @param {string} type
     * @param {unknown} [detail]
     */
    #dispatchLabEvent(type, detail) {
      this.dispatchEvent(new CustomEvent(`fieldlab-${type}`, { bubbles: true, composed: true, detail }));
    }
  };

for (const name of Object.keys(manifest.labs)) {
  if (!globalThis.customElements || customElements.get(`fieldlab-${name}`)) continue;
  customElements.define(`fieldlab-${name}`, createLabElementClass(name));
}
