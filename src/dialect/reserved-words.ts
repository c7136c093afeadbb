/** Words that at least one supported engine refuses as a bare name. One list keeps the output alike on all. */
export const RESERVED_WORDS: ReadonlySet<string> = new Set(
  `all alter and anti any application array as authorization between bigint binary boolean both by case cast char
  check cluster collate column commit compactionid conf connector connectors constraint convert create cross cube
  current current_date current_time current_timestamp current_user cursor database date ddl dec decimal delete
  describe distinct distribute div double drop else end escape except exchange exists extended external extract false
  fetch filter float floor following for force foreign from full function grant group grouping having if import in
  inner insert int integer intersect interval into is join lateral leading left less like limit local macro map
  merge minus more natural none not null numeric of offset older on only or order out outer over overlaps
  partialscan partition percent percentile_cont percentile_disc pivot pkfk_join preceding precision prepare preserve
  primary procedure qualify range reads real reduce references regexp revoke right rlike rollback rollup row rows
  select semi session_user set smallint some sort start sync table tablesample than then time timestamp
  timestamplocaltz to trailing transform trigger true truncate unbounded union unique uniquejoin unknown unpivot
  update user using values varchar view when where window with within`.split(/\s+/),
);
