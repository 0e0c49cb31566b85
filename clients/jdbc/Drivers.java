import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** All jars share one loader, which only grows: an embedded database must not be loaded twice. */
final class Drivers extends URLClassLoader {
  private static final int MOST_BROKEN_DRIVERS = 100;

  private boolean runsDerby;

  Drivers() {
    super(new URL[0], ClassLoader.getPlatformClassLoader());
    // Unless it is given a file, Derby would leave its log in the working directory.
    System.getProperties().putIfAbsent("derby.stream.error.field", "java.lang.System.err");
  }

  /** Without a `name`, the driver is the first that knows the URL. */
  Connection connect(List<String> jars, String name, String url, Properties login) throws Exception {
    for (String jar : jars) addURL(new File(jar).toURI().toURL());
    Thread.currentThread().setContextClassLoader(this);
    Driver driver = find(name, url);
    Connection connection = driver.connect(url, login);
    if (connection == null) throw Failure.input("the driver `%s` does not know such a URL", name);
    if (url.startsWith("jdbc:derby:") && !url.startsWith("jdbc:derby://")) shutDownDerbyAtExit(driver);
    return connection;
  }

  /** Drivers that register themselves side by side can deadlock. */
  private synchronized Driver find(String name, String url) throws Exception {
    if (!name.isEmpty()) {
      Class<?> named = Class.forName(name, true, this);
      // Derby's documented class has become a stub that only loads the real one.
      if (Driver.class.isAssignableFrom(named)) return (Driver) named.getConstructor().newInstance();
    }
    String reason = "";
    var listed = ServiceLoader.load(Driver.class, this).iterator();
    for (int broken = 0; broken < MOST_BROKEN_DRIVERS; ) {
      try {
        if (!listed.hasNext()) break;
        Driver driver = listed.next();
        if (driver.acceptsURL(url)) return driver;
      } catch (ServiceConfigurationError | LinkageError failure) {
        broken++;
        reason = "; one could not be loaded: " + (failure.getCause() == null ? failure : failure.getCause());
      }
    }
    throw new Failure(FrameKind.MISSING_CLASS, "no jar has a driver for this URL" + reason);
  }

  /** Derby would otherwise have to recover when it is next opened. */
  private synchronized void shutDownDerbyAtExit(Driver derby) {
    if (runsDerby) return;
    runsDerby = true;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      try {
        derby.connect("jdbc:derby:;shutdown=true", new Properties());
      } catch (SQLException success) {
        // That is how Derby says that it has shut down.
      }
    }));
  }
}
