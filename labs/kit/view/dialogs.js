// The dialogs that a lab opens. They are fetched on first use, and styled by lab.css.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
function createElement(name, properties, ...children) {
  const element = document.createElement(name);
  Object.assign(element, properties).append(...children);
  return element;
}

/** @param {string} label */
function createSelectableText(label) {
  const textarea = createElement("textarea", { readOnly: true, rows: 5, ariaLabel: label });
  textarea.addEventListener("focus", () => textarea.select());
  return textarea;
}

/**
 * @param {Element} lab
 * @param {string} title
 * @param {Node[]} content
 * @param {Node[]} actions
 */
function showDialog(lab, title, content, actions = []) {
  const closeButton = createElement("button", { type: "button", onclick: () => dialog.close() }, "Close");
  const dialog = createElement("dialog", { ariaLabel: title, onclose: () => dialog.remove() }, createElement("b", {}, title), ...content, createElement("div", { className: "dialog-row" }, closeButton, ...actions));
  lab.append(dialog);
  dialog.showModal();
}

/**
 * The fallback for a page that is denied the clipboard or downloads.
 * @param {Element} lab
 * @param {string} text
 */
export function openTextDialog(lab, text) {
  showDialog(lab, "Select and copy this text", [Object.assign(createSelectableText("Text to copy"), { value: text, rows: 12 })]);
}

/** @param {string} text */
const escapeAttribute = (text) => text.replace(/[&"<>{}]/g, (character) => `&#${character.charCodeAt(0)};`);

/**
 * The code and description of each way to embed the run at `link`, by format name.
 * @param {URL} link
 * @param {string} title
 * @param {number} height
 * @returns {Record<string, [string, string]>}
 */
function createSnippets(link, title, height) {
  const site = new URL("../../", link).href;
  const name = link.pathname.split("/").at(-2);
  const frameUrl = `${site}embed/${name}/${link.search}`;
  const attributes = [...link.searchParams].map(([key, value]) => ` ${key}="${escapeAttribute(value)}"`).join("");
  const element = `<fieldlab-${name}${attributes}><a href="${escapeAttribute(link.href)}">${title}</a></fieldlab-${name}>`;
  const iframe = `<iframe src="${escapeAttribute(frameUrl)}" title="${title}" width="100%" height="${height}" loading="lazy" allow="clipboard-write"`;
  return {
    Link: [frameUrl, "For hosts that put a pasted address in a frame, as Notion's Embed block does."],
    Iframe: [`${iframe} frameborder="0"></iframe>`, "For sites that strip scripts."],
    Script: [`<script type="module" src="${site}embed.js"></script>\n${element}`, "For your own pages. It fits its width and follows your theme."],
    MDX: [`<script type="module" src="${site}embed.js" async />\n\n${element}`, "For Astro, Next.js and other sites written in MDX."],
  };
}

/**
 * @param {Element} lab
 * @param {string} shareUrl The share link of the displayed run.
 * @param {string} title
 */
export function openEmbedDialog(lab, shareUrl, title) {
  const link = new URL(shareUrl);
  const textarea = createSelectableText("Embed code");
  const description = createElement("p", {});
  const status = createElement("span", { role: "status" });
  const preview = createElement("iframe", { title: "Preview" });
  const compactCheckbox = createElement("input", { type: "checkbox", checked: true, onchange: () => updateSnippet() });
  let selectedFormat = "Script";
  let height = 720;
  const formatButtons = Object.keys(createSnippets(link, title, height)).map((format) =>
    createElement("button", { type: "button", onclick: () => updateSnippet(format) }, format),
  );

  function updateSnippet(format = selectedFormat) {
    selectedFormat = format;
    link.searchParams.set("chrome", compactCheckbox.checked ? "compact" : "full");
    const snippets = createSnippets(link, title, height);
    [textarea.value, description.textContent] = snippets[selectedFormat];
    for (const button of formatButtons) button.ariaPressed = String(button.textContent === selectedFormat);
    // On another origin, the page's content security policy may forbid the preview frame.
    if (link.origin === origin && preview.src !== snippets.Link[0]) preview.src = snippets.Link[0];
    status.textContent = "";
  }

  /** @param {MessageEvent} event */
  function handleHeightMessage({ source, data }) {
    if (!preview.isConnected) return removeEventListener("message", handleHeightMessage);
    if (source !== preview.contentWindow || data?.type !== "fieldlab-height") return;
    height = data.height;
    updateSnippet();
  }

  async function copySnippet() {
    textarea.focus();
    const isCopied = origin !== "null" && (await navigator.clipboard?.writeText(textarea.value).then(() => true, () => false));
    status.textContent = isCopied ? "Copied." : "It is selected: copy it with your keyboard.";
  }

  const isLocal = /^(localhost|.*\.(local|localhost|test)|127\..*|10\..*|192\.168\..*|172\.(1[6-9]|2\d|3[01])\..*|0\.0\.0\.0|\[::1\])$/.test(link.hostname);
  const warning = createElement("p", { className: "error" }, `${link.host} is a local address, which your readers cannot reach. Publish the site, then copy this from there.`);
  updateSnippet();
  const choices = createElement("div", { className: "dialog-row" }, ...formatButtons, createElement("label", { className: "dialog-row" }, compactCheckbox, "Compact"));
  const content = [choices, description, textarea, ...(isLocal ? [warning] : []), ...(preview.src ? [preview] : [])];
  showDialog(lab, "Embed this run", content, [createElement("button", { type: "button", className: "primary is-fix", onclick: copySnippet }, "Copy"), status]);
  if (preview.src) addEventListener("message", handleHeightMessage);
}
