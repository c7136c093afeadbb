import { generatesFromServer } from "../support/generate-from-server.js";

await generatesFromServer(["CREATE TABLE native (dt string, a long, b short) USING parquet PARTITIONED BY (dt)"]);
