package typedhql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hive.common.util.HiveVersionInfo;

/** HiveServer2, on a metastore that has the tables for transactions. */
public final class HiveServer {
  /** The argument is the script that creates those tables for Hive 4. Earlier releases carry their own. */
  public static void main(String[] args) throws Exception {
    HiveConf conf = new HiveConf();
    char release = HiveVersionInfo.getVersion().charAt(0);
    if (release == '4') {
      runScript(conf.get("javax.jdo.option.ConnectionURL"), args[0]);
    } else {
      Class<?> tables = Class.forName("org.apache.hadoop.hive.metastore.txn.TxnDbUtil");
      tables.getMethod("prepDb", release == '2' ? HiveConf.class : Configuration.class).invoke(null, conf);
    }
    Object noArguments = new String[0];
    Class.forName("org.apache.hive.service.server.HiveServer2").getMethod("main", String[].class).invoke(null, noArguments);
  }

  private static void runScript(String url, String file) throws Exception {
    try (Connection metastore = DriverManager.getConnection(url);
        Statement statement = metastore.createStatement()) {
      for (String sql : new String(Files.readAllBytes(Paths.get(file)), UTF_8).split(";\\s*")) statement.execute(sql);
    }
  }
}
