import { el } from "../core/dom.js";
import { param } from "../core/router.js";
import { localMoment, setStretch } from "../core/stretch.js";
import { dropDown, field, textBox } from "./controls.js";

const BETWEEN = "between";

/** @type {import("./controls.js").Options} */
const CHOICES = [
  ["", "Whole run"],
  ["10s", "Last 10 s"],
  ["1m", "Last minute"],
  ["5m", "Last 5 min"],
  ["30m", "Last 30 min"],
  ["6h", "Last 6 h"],
  [BETWEEN, "Between…"],
];

/** Chooses the stretch of time in the address. */
export function stretchControl() {
  // Empty boxes stand for the whole run, which the address cannot tell from no boxes.
  let opened = false;
  const choice = dropDown("Time", CHOICES, (last) => {
    opened = last === BETWEEN;
    setStretch(opened ? {} : { last });
    show();
  });
  const moment = { class: "moment", title: "Such as 14:30 by your clock, 10m (before the newest data) or start+10m" };
  const since = textBox({ ...moment, placeholder: "the start" }, (since) =>
    setStretch({ since, until: param("until") }),
  );
  const until = textBox({ ...moment, placeholder: "the end" }, (until) => setStretch({ since: param("since"), until }));
  const ends = [field("From", since.element), field("to", until.element)];
  return { element: el("span", { class: "stretch" }, choice.element, ends), show };

  function show() {
    const bounded = Boolean(param("since") || param("until"));
    opened &&= !bounded && !param("last");
    for (const end of ends) end.hidden = !(bounded || opened);
    choice.show(bounded || opened ? BETWEEN : param("last"));
    since.show(localMoment(param("since")));
    until.show(localMoment(param("until")));
  }
}
