import { testChanges } from "../statements/changes.js";
import { testHive } from "../support/hive.js";

testChanges(await testHive({ transactions: true }), {
  buckets: { by: ["id"], count: 2 },
  storage: { transactional: true },
});
