import { generatesFromServer } from "../support/generate-from-server.js";

const AVRO = JSON.stringify({
  type: "record",
  name: "r",
  fields: [
    { name: "Id", type: ["null", "long"] },
    { name: "kind", type: { type: "enum", name: "e", symbols: ["a"] } },
    { name: "price", type: { type: "bytes", logicalType: "decimal", precision: 9, scale: 2 } },
    { name: "seen", type: { type: "map", values: { type: "long", logicalType: "timestamp-millis" } } },
    { name: "either", type: ["int", "null", "string"] },
  ],
});

await generatesFromServer([
  "CREATE TABLE keyed (a int NOT NULL DISABLE RELY, `b``c` uniontype<int,string>, z timestamp with local time zone, PRIMARY KEY (a) DISABLE RELY) STORED AS TEXTFILE",
  "CREATE TABLE skewed (k string, v int, x int) SKEWED BY (k) ON ('a', 'b') STORED AS TEXTFILE",
  "ALTER TABLE skewed CHANGE x y bigint COMMENT 'Moved' AFTER k",
  "CREATE TABLE copied LIKE nested",
  "CREATE EXTERNAL TABLE csv (a int) PARTITIONED BY (p int) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde' WITH SERDEPROPERTIES ('separatorChar'='|') STORED AS TEXTFILE",
  `CREATE TABLE events STORED AS AVRO TBLPROPERTIES ('avro.schema.literal'='${AVRO}')`,
]);
