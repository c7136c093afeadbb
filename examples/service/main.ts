// HIVE_URL=jdbc:hive2://localhost:10000 npx jiti examples/service/main.ts
import { connect } from "typed-hql/client";
import { spendService } from "./service.js";

const { HIVE_URL = "", HIVE_USER, HIVE_PASSWORD, PORT = "8080" } = process.env;
const hive = await connect({ url: HIVE_URL, user: HIVE_USER, password: HIVE_PASSWORD });
const server = spendService(hive).listen(Number(PORT), "127.0.0.1");

process.once("SIGTERM", () => server.close(() => hive.close()));
