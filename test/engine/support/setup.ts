import { shareLocalHive } from "typed-hql/testing";
import { engine } from "./engine.js";

export default shareLocalHive({ engine });
