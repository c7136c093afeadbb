package typedhql;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system without its three big costs: a process per permission, checksums, and the job jar. */
public final class QuickFileSystem extends LocalFileSystem {
  public QuickFileSystem() {
    super(new Raw());
    setWriteChecksum(false);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return getRawFileSystem().open(path, bufferSize);
  }

  /** Hive counts on HDFS's refusal to rename onto an existing file. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return !pathToFile(to).isFile() && super.rename(from, to);
  }

  /** Each job is sent all of hive-exec.jar, which a job inside this JVM never opens. */
  @Override
  public void copyFromLocalFile(boolean deleteSource, Path from, Path to) throws IOException {
    if (to.getName().equals("job.jar") && from.getName().contains("hive-exec")) create(to).close();
    else super.copyFromLocalFile(deleteSource, from, to);
  }

  /** Without its native library, Hadoop runs chmod and ls for these. */
  static final class Raw extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      String bits = permission.getUserAction().SYMBOL + permission.getGroupAction().SYMBOL + permission.getOtherAction().SYMBOL;
      Files.setPosixFilePermissions(pathToFile(path).toPath(), PosixFilePermissions.fromString(bits));
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      PosixFileAttributes file;
      try {
        file = Files.readAttributes(pathToFile(path).toPath(), PosixFileAttributes.class);
      } catch (FileSystemException missing) {
        throw new FileNotFoundException("File " + path + " does not exist");
      }
      return new FileStatus(
          file.size(),
          file.isDirectory(),
          1,
          getDefaultBlockSize(path),
          file.lastModifiedTime().toMillis(),
          file.lastAccessTime().toMillis(),
          FsPermission.valueOf("-" + PosixFilePermissions.toString(file.permissions())),
          file.owner().getName(),
          file.group().getName(),
          new Path(pathToFile(path).getPath()).makeQualified(getUri(), getWorkingDirectory()));
    }
  }

  /** The same for Hadoop's FileContext interface, through which a map join's table reaches its tasks. */
  public static final class Context extends DelegateToFileSystem {
    public Context(URI uri, Configuration conf) throws IOException, URISyntaxException {
      super(uri, new Raw(), conf, "file", false);
    }

    @Override
    public int getUriDefaultPort() {
      return -1;
    }

    @Override
    public boolean isValidName(String name) {
      return true;
    }
  }
}
