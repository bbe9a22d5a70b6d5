// Starts the page, and mounts the view that the address names.

import { getJson, noAnswer, session } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { currentRoute, link } from "../core/router.js";
import { emptyState, errorState, loadingState } from "../widgets/states.js";
import { JobFrame } from "./job-frame.js";
import { listenToKeys } from "./keys.js";
import { askForToken } from "./sign-in.js";
import { topBar } from "./top-bar.js";
import { JOB_TABS, PAGES } from "./views.js";

const bar = topBar();
const main = el("main");
let shown = { place: "", leaving: new AbortController() };

async function showView() {
  const { view, job } = currentRoute();
  const place = link(view, {}, job);
  if (place === shown.place) return;
  shown.leaving.abort();
  shown = { place, leaving: new AbortController() };
  const { signal } = shown.leaving;
  /** @type {import("./views.js").Context} */
  const context = {
    signal,
    onParams(listener) {
      addEventListener("hashchange", listener, { signal });
      listener();
    },
  };
  const root = el("div", { class: "view" }, loadingState());
  const page = job === null ? PAGES.find(({ id }) => id === view) : undefined;
  const tab = JOB_TABS.find(({ id }) => id === view);
  bar.show(job === null ? view : "jobs");
  document.title = [job?.replace(/@$/, ""), (page ?? tab)?.title, "Rankgrove"].filter(Boolean).join(" · ");
  fill(main, root);
  const learning = learnPermissions();
  try {
    if (page) {
      const [{ mount }] = await Promise.all([page.load().catch(explainLoading), learning]);
      if (!signal.aborted) mount(fill(root), context);
    } else if (tab && job !== null) {
      const frame = new JobFrame(job, signal);
      main.prepend(frame.element);
      const [{ mount }, extras] = await Promise.all([tab.load().catch(explainLoading), frame.follow(), learning]);
      if (!signal.aborted) mount(fill(root), { ...context, ...extras });
    } else {
      fill(root, emptyState("There is no such page", el("a", { href: link("jobs") }, "See the jobs")));
    }
  } catch (error) {
    fill(
      root,
      errorState(error, () => location.reload()),
    );
  }
}

/** The view's own request reports a server that is away. */
async function learnPermissions() {
  const caller = await getJson("caller").catch(() => null);
  session.permissions = caller?.permissions ?? session.permissions;
}

/**
 * @param {unknown} error a TypeError if a view's module could not be fetched
 * @returns {never}
 */
function explainLoading(error) {
  throw error instanceof TypeError ? noAnswer() : error;
}

session.askForToken = (wasWrong, reason) =>
  askForToken(wasWrong, reason).then(() => {
    bar.showSession();
    learnPermissions();
  });
document.body.append(el("div", { class: "app" }, bar.element, main));
listenToKeys();
// Added before any view's listener, so a view that is left never hears of the new address.
addEventListener("hashchange", showView);
showView();
