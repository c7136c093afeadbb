package typedhql;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.mr.ExecMapper;
import org.apache.hadoop.mapred.LocalClientProtocolProvider;
import org.apache.hadoop.mapred.LocalJobRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.security.Credentials;

/**
 * Runs MapReduce jobs one at a time, each from a clean start. Hive expects a JVM for each task: a task that reaches its
 * LIMIT sets a static flag, at which every reader in the JVM stops, so another job would lose rows without an error.
 */
public final class SerialJobs extends LocalClientProtocolProvider {
  private static final ReentrantLock TURN = new ReentrantLock(true);
  private static BooleanSupplier busy = () -> false;

  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    // The usual provider decides whether jobs are local, and prepares the configuration.
    return super.create(conf) == null ? null : new Runner(conf);
  }

  private static final class Runner extends LocalJobRunner {
    Runner(Configuration conf) throws IOException {
      super(conf);
    }

    @Override
    public JobStatus submitJob(JobID id, String folder, Credentials credentials) throws IOException {
      try {
        TURN.lockInterruptibly();
        try {
          while (busy.getAsBoolean()) Thread.sleep(2);
          ExecMapper.setDone(false);
          JobStatus status = super.submitJob(id, folder, credentials);
          busy = () -> !getJobStatus(id).isJobComplete();
          return status;
        } finally {
          TURN.unlock();
        }
      } catch (InterruptedException cancelled) {
        throw new InterruptedIOException("The job was cancelled while it waited for its turn.");
      }
    }
  }
}
