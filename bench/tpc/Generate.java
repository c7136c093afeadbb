import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a suite's tables as text, one folder each: SUITE SCALE FOLDER. */
public class Generate {
  private static Writer open(String folder, String table) throws IOException {
    return Files.newBufferedWriter(Files.createDirectories(Path.of(folder, table)).resolve("data.txt"));
  }

  public static void main(String[] args) throws IOException {
    double scale = Double.parseDouble(args[1]);
    if (args[0].equals("tpch")) {
      for (TpchTable<?> table : TpchTable.getTables()) {
        try (Writer out = open(args[2], table.getTableName())) {
          for (TpchEntity row : table.createGenerator(scale, 1, 1)) out.write(row.toLine() + "\n");
        }
      }
      return;
    }
    for (Table table : Table.getBaseTables()) {
      Session session = Session.getDefaultSession().withScale(scale).withTable(table);
      try (Writer out = open(args[2], table.getName())) {
        for (List<List<String>> rows : Results.constructResults(table, session)) {
          if (rows.isEmpty()) continue;
          out.write(rows.get(0).stream().map(value -> value == null ? "" : value).collect(Collectors.joining("|")) + "\n");
        }
      }
    }
  }
}
