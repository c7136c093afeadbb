import java.util.Locale;
import org.apache.hadoop.hive.ql.exec.UDF;

/** The first step of a URL's path, in lower case, or "home". Build it into url-section.jar. */
public class UrlSection extends UDF {
  public String evaluate(String url) {
    if (url == null) return null;
    String section = url.substring(1).split("[/?]", -1)[0].toLowerCase(Locale.ROOT);
    return section.isEmpty() ? "home" : section;
  }
}
