// Builds elements. Strings only ever become text nodes, so a label cannot become markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * Makes an element. A function listens to the event that its key names: `{onclick: f}`. False, null
 * and undefined leave an attribute or a child out. The content security policy refuses `style`
 * attributes, so set `element.style` instead.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), value);
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 *
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
  return parent;
}

/** Pushes what follows it in a row to the far end. */
export function spacer() {
  return el("span", { class: "spacer" });
}

/**
 * The colour that a token such as `--accent` has now, for a canvas.
 *
 * @param {string} token
 */
export function cssColor(token) {
  const probe = document.body.appendChild(el("span", { hidden: true }));
  probe.style.color = `var(${token})`;
  const color = getComputedStyle(probe).color;
  probe.remove();
  return color;
}

/**
 * Scrolls as little as brings a stretch of an element's content into sight.
 *
 * @param {Element} view
 * @param {number} top
 * @param {number} height
 */
export function reveal(view, top, height) {
  view.scrollTop = Math.min(top, Math.max(view.scrollTop, top + height - view.clientHeight));
}

/**
 * Calls `draw` whenever the element's size or the theme changes, and once at first.
 *
 * @param {Element} element
 * @param {() => void} draw
 * @param {AbortSignal} [signal] ends it
 */
export function onRedraw(element, draw, signal) {
  const sizes = new ResizeObserver(draw);
  sizes.observe(element);
  const themes = new MutationObserver(draw);
  themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, { signal });
  signal?.addEventListener("abort", () => {
    sizes.disconnect();
    themes.disconnect();
  });
}

/**
 * Sizes and clears a canvas, and returns a context that counts in CSS pixels.
 *
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshContext(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `12px ${getComputedStyle(canvas).fontFamily}`;
  context.textBaseline = "middle";
  return context;
}

/**
 * Makes an element's content equal to the given, keeping the elements that it can. A live update then takes no
 * button from under the pointer or the focus. Kept elements keep their listeners, which must therefore read what
 * they need from the element.
 *
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const wanted = [...el("div", {}, children).childNodes];
  wanted.forEach((child, i) => {
    const old = parent.childNodes[i];
    if (!old) {
      parent.append(child);
    } else if (old instanceof Element && child instanceof Element && old.cloneNode().isEqualNode(child.cloneNode())) {
      patch(old, [...child.childNodes]);
    } else if (!old.isEqualNode(child)) {
      old.replaceWith(child);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}
