import type { AddCommand } from "./shared.js";

export const addInit: AddCommand = (program, terminal) => {
  program
    .command("init")
    .description("start a project: a config, sample DDL, its schema and a job")
    .argument("[dir]", "the project's folder", ".")
    .action(async (folder: string) => {
      const { initProject } = await import("../../codegen/init.js");
      for (const file of await initProject(folder)) terminal.out(`Created ${file}`);
      terminal.out("\nPrint the sample job's HQL:\n  npx typed-hql emit --param day=2031-03-01");
      terminal.out(
        "Then put your own DDL in ddl/, name its tables in typed-hql.config.ts, and run:\n  npx typed-hql generate",
      );
    });
};
