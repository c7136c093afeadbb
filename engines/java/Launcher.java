package typedhql;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.nio.file.Files;
import java.util.Arrays;

/** Runs a server's main class for as long as standard input stays open, so that the JVM cannot outlive its owner. */
public final class Launcher {
  /** Arguments: the folder to delete at the end, the main class, then that class's own arguments. */
  public static void main(String[] args) throws Exception {
    Thread watchdog = new Thread(() -> endWithOwner(new File(args[0])), "owner-watchdog");
    watchdog.setDaemon(true);
    watchdog.start();
    try {
      confineToLoopback();
      Object rest = Arrays.copyOfRange(args, 2, args.length);
      Class.forName(args[1]).getMethod("main", String[].class).invoke(null, rest);
    } catch (Throwable failure) {
      // Threads that a half-started server leaves behind would keep the JVM alive.
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  /** Hive 2 and 3, and the HTTP transport, ignore the bind host and ask for "any address". Here that is loopback. */
  private static void confineToLoopback() throws Exception {
    Object addresses = field(InetAddress.class, "impl").get(null);
    field(addresses.getClass(), "anyLocalAddress").set(addresses, InetAddress.getByName("127.0.0.1"));
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static void endWithOwner(File folder) {
    try {
      while (System.in.read() >= 0) {}
    } catch (IOException closed) {
      // A broken pipe means the same as the end of input.
    }
    delete(folder);
    Runtime.getRuntime().halt(0);
  }

  private static void delete(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (children != null) {
      for (File child : children) delete(child);
    }
    file.delete();
  }
}
