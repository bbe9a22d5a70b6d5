import { session } from "../core/api.js";
import { el, spacer } from "../core/dom.js";
import { link } from "../core/router.js";
import { showKeys } from "./keys.js";
import { PAGES } from "./views.js";

const THEME_KEY = "rankgrove.theme";

export function topBar() {
  const links = PAGES.map(({ id, title }) => el("a", { href: link(id) }, title));
  const signOut = el(
    "button",
    {
      type: "button",
      class: "quiet",
      onclick: () => {
        session.signOut();
        location.reload();
      },
    },
    "Sign out",
  );
  const showSession = () => {
    signOut.hidden = session.token() === null;
  };
  showSession();
  return {
    element: el(
      "header",
      { class: "top-bar" },
      el(
        "a",
        { class: "brand", href: link("jobs") },
        el("img", { src: "web/icon.svg", alt: "", width: 22, height: 22 }),
        "Rankgrove",
      ),
      el("nav", { class: "tabs", "aria-label": "Pages" }, links),
      spacer(),
      el("button", { type: "button", class: "quiet keys", onclick: showKeys }, "Keys"),
      themeButton(),
      signOut,
    ),
    showSession,
    /** @param {string} page */
    show(page) {
      PAGES.forEach(({ id }, i) => {
        links[i].ariaCurrent = id === page ? "page" : null;
      });
    },
  };
}

/** The theme belongs to the reader, so it is not in the address. */
function themeButton() {
  const root = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = el("button", { type: "button", class: "quiet" });
  const show = () => {
    root.theme = localStorage.getItem(THEME_KEY) ?? (system.matches ? "dark" : "light");
    button.textContent = root.theme === "dark" ? "Light theme" : "Dark theme";
  };
  button.addEventListener("click", () => {
    localStorage.setItem(THEME_KEY, root.theme === "dark" ? "light" : "dark");
    show();
  });
  system.addEventListener("change", show);
  show();
  return button;
}
