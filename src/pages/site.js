// Progressive enhancements for every page. The content is readable without them.

const COPY_FEEDBACK_MS = 2_000;

const root = document.documentElement;

/**
 * Replaces `media`, which failed to load, with its description and a link to its source.
 * @param {HTMLImageElement | HTMLMediaElement} media
 */
function replaceWithPlaceholder(media) {
  // A lead image is decorative, so it needs no placeholder.
  if (media.matches(".lead-image")) {
    media.remove();
    return;
  }
  const isImage = media instanceof HTMLImageElement;
  const description = isImage ? media.alt : media.getAttribute("aria-label");
  const mediaType = isImage ? "Image" : media instanceof HTMLVideoElement ? "Video" : "Audio";
  const sourceUrl = media.currentSrc || media.src;
  // Links cannot be nested.
  const label = document.createElement(sourceUrl && !media.closest("a") ? "a" : "span");
  if (label instanceof HTMLAnchorElement) label.href = sourceUrl;
  label.textContent = `${mediaType} unavailable`;
  const placeholder = Object.assign(document.createElement("span"), { className: "missing" });
  placeholder.append(label, description ? `: ${description}` : "");
  media.replaceWith(placeholder);
}

/** @param {HTMLImageElement | HTMLMediaElement} media */
function hasLoadFailed(media) {
  if (media instanceof HTMLImageElement) return media.complete && media.currentSrc !== "" && media.naturalWidth === 0;
  return media.error !== null || (media.networkState === media.NETWORK_NO_SOURCE && media.currentSrc !== "");
}

function setUpMediaFallbacks() {
  for (const media of document.querySelectorAll(".prose :is(img, video, audio)")) {
    if (!(media instanceof HTMLImageElement || media instanceof HTMLMediaElement)) continue;
    /** @param {Event} event */
    const handleError = ({ target }) => {
      // An element with several <source> children fails only when the last one does.
      if (target === media || target === media.querySelector("source:last-of-type")) replaceWithPlaceholder(media);
    };
    if (hasLoadFailed(media)) replaceWithPlaceholder(media);
    else media.addEventListener("error", handleError, { capture: true });
  }
  for (const avatar of document.querySelectorAll(".author img")) {
    if (avatar instanceof HTMLImageElement && hasLoadFailed(avatar)) avatar.remove();
    else avatar.addEventListener("error", () => avatar.remove());
  }
}

function setUpThemeToggle() {
  const button = document.querySelector(".site-header .theme");
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches);
  const updateButton = () => button?.setAttribute("aria-pressed", String(isDark()));
  button?.addEventListener("click", () => {
    const requestedTheme = isDark() ? "light" : "dark";
    const systemTheme = prefersDark.matches ? "dark" : "light";
    // Selecting the system theme clears the override.
    root.dataset.theme = requestedTheme === systemTheme ? "" : requestedTheme;
    updateButton();
    try {
      localStorage.theme = root.dataset.theme;
    } catch {
      // Without storage, the theme applies to this page only.
    }
  });
  prefersDark.addEventListener("change", updateButton);
  updateButton();
}

function addCopyButtons() {
  if (!navigator.clipboard) return;
  for (const codeBlock of document.querySelectorAll(".prose pre:not(.lab *)")) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy", lang: "en", ariaLive: "polite" });
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(codeBlock.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        button.textContent = "Not allowed";
      }
      setTimeout(() => (button.textContent = "Copy"), COPY_FEEDBACK_MS);
    });
    const wrapper = Object.assign(document.createElement("div"), { className: "code" });
    codeBlock.replaceWith(wrapper);
    wrapper.append(codeBlock, button);
  }
}

/**
 * Whether `event` is the `/` key, without modifiers and outside a form field.
 * @param {KeyboardEvent} event
 */
function isSearchShortcut(event) {
  const [target] = event.composedPath();
  // The input of a closed dialog keeps the focus until the next frame.
  const isTyping = target instanceof Element && target.matches(":is(input, textarea, select, [contenteditable]):not(dialog:not([open]) *)");
  return event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey;
}

function setUpSearch() {
  const button = document.querySelector(".site-header .search");
  if (!(button instanceof HTMLElement) || root.classList.contains("is-framed")) return;
  const dialog = Object.assign(document.createElement("dialog"), { className: "search-dialog", ariaLabel: "Search", lang: "en" });
  const input = Object.assign(document.createElement("input"), { type: "search", ariaLabel: "Search", placeholder: "Search posts and guides", dir: "auto" });
  const closeButton = Object.assign(document.createElement("button"), { type: "button", textContent: "Close" });
  const errorMessage = Object.assign(document.createElement("p"), { role: "alert", textContent: "Search could not be loaded. Press Enter to try again." });
  /** @type {Promise<(() => Promise<void>) | undefined> | undefined} */
  let searchPromise;
  let failureCount = 0;
  // Browsers cache a failed module import, so each retry needs a different URL.
  const loadSearch = () =>
    (searchPromise ??= import(button.dataset.script + (failureCount ? `?retry=${failureCount}` : "")).then(
      (searchModule) => {
        errorMessage.remove();
        return searchModule.mountSearch(dialog, input, button.dataset.index);
      },
      () => {
        searchPromise = undefined;
        failureCount += 1;
        dialog.append(errorMessage);
      },
    ));
  // With the query in the URL, Back and reload restore the results.
  const saveQuery = () => {
    const url = new URL(location.href);
    if (dialog.open && input.value) url.searchParams.set("q", input.value);
    else url.searchParams.delete("q");
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  };
  // The dialog opens before the module loads, so that no keystroke is lost.
  const openDialog = () => {
    if (!dialog.isConnected) document.body.appendChild(dialog).append(input, closeButton);
    dialog.showModal();
    input.select();
    saveQuery();
    loadSearch();
  };
  input.addEventListener("input", () => {
    saveQuery();
    loadSearch();
  });
  input.addEventListener("keydown", async ({ key, isComposing }) => {
    if (key === "Escape" && !isComposing) dialog.close();
    if (key !== "Enter" || isComposing) return;
    const query = input.value;
    const openFirstResult = await loadSearch();
    if (query === input.value) openFirstResult?.();
  });
  closeButton.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", saveQuery);
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  if (input.value) openDialog();
  button.addEventListener("click", openDialog);
  addEventListener("keydown", (event) => {
    if (!isSearchShortcut(event)) return;
    event.preventDefault();
    openDialog();
  });
}

/**
 * Posts the height of `lab` to the parent window whenever it changes.
 * @param {Element} lab
 */
function observeLabHeight(lab) {
  // WordPress identifies an iframe by a secret in its URL, and sends "ready" once it is listening.
  const secret = /secret=(\w{10})/.exec(location.hash)?.[1];
  let previousHeight = 0;
  const postHeight = () => {
    const height = Math.ceil(lab.getBoundingClientRect().height);
    if (height === previousHeight) return;
    previousHeight = height;
    parent.postMessage({ type: "fieldlab-height", height }, "*");
    if (secret) parent.postMessage({ message: "height", value: height, secret }, "*");
  };
  new ResizeObserver(postHeight).observe(lab);
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.message !== "ready") return;
    previousHeight = 0;
    postHeight();
  });
}

/** Applies the `theme` and `chrome` query parameters. In an iframe, also reports the lab's height. */
function setUpLabPage() {
  const lab = document.querySelector(".lab-container > *");
  if (!lab) return;
  const query = new URLSearchParams(location.search);
  const theme = query.get("theme");
  if (theme === "light" || theme === "dark") root.dataset.theme = theme;
  const isFramed = self !== top;
  if (isFramed || !document.querySelector(".site-header")) {
    lab.setAttribute("chrome", query.get("chrome") ?? (lab.getAttribute("chrome") === "page" ? "full" : "compact"));
  }
  if (!isFramed) return;
  document.head.append(Object.assign(document.createElement("base"), { target: "_blank" }));
  observeLabHeight(lab);
}

setUpMediaFallbacks();
setUpThemeToggle();
addCopyButtons();
setUpSearch();
setUpLabPage();
