package typedhql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import javax.security.sasl.AuthenticationException;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** Admits any user who knows the password. A session can run programs, so other local accounts must stay out. */
public final class PasswordCheck implements PasswdAuthenticationProvider {
  public void authenticate(String user, String password) throws AuthenticationException {
    if (!MessageDigest.isEqual(password.getBytes(UTF_8), System.getenv("TYPED_HQL_SERVER_PASSWORD").getBytes(UTF_8))) {
      throw new AuthenticationException("Wrong password");
    }
  }

  /** The name of the method before Hive 4.1. */
  public void Authenticate(String user, String password) throws AuthenticationException {
    authenticate(user, password);
  }
}
