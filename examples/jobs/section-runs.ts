import { exportTo, fn, from, job, path, pick, t, udf } from "typed-hql";
import { ads, raw } from "../schema/index.js";
import { isHuman } from "./events.js";

const parameters = {
  end: t.hour("yyyyMMddHH"),
  hours: t.int,
  /** Where the report goes. */
  directory: t.string,
  /** Where the files of examples/lib are deployed. */
  lib: t.string,
};

/** How long visitors stayed in each section of the shop, over the hours up to `end`. */
export const sectionRuns = job(parameters, ({ end, hours, directory, lib }) => {
  const url_section = udf("url_section", {
    class: "UrlSection",
    jars: [path`${lib}/url-section.jar`],
    args: [t.string],
    returns: t.string.notNull(),
  });
  const events = raw.web_events.partition({ site: "shop" }).partitionRange(end.minusHours(hours.sub(1)), end);

  const runs = from(events.as("e"))
    .where(({ e }) => isHuman(e))
    .select(({ e }) => ({ ...pick(e, "visitor_id", "ts", "event_id"), section: url_section(e.url) }))
    .distributeBy((r) => r.visitor_id)
    .sortBy((r) => [r.visitor_id, r.ts, r.event_id])
    .transform({
      command: "python3 runs.py",
      files: [path`${lib}/runs.py`],
      columns: { visitor_id: t.string.notNull(), section: t.string.notNull(), events: t.int.notNull() },
    });
  const sections = from(runs.as("run"))
    .groupBy(({ run }) => pick(run, "section"))
    .aggregate(({ run }) => ({
      runs: fn.count(),
      longest_run: fn.max(run.events),
      visitors: fn.count(run.visitor_id).distinct(),
    }));
  const report = from(ads.section_runs.partition({ end_hour: end }).as("s"))
    .select(({ s }) => pick(s, "section", "runs", "longest_run", "visitors"))
    .orderBy((r) => [r.runs.desc(), r.section])
    .unlimited("the shop has about fifty sections");

  return [
    sections.insertOverwrite(ads.section_runs, { end_hour: end }),
    exportTo(directory, report, { delimiters: { fields: "\t" } }),
  ];
});
