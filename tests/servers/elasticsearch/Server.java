import java.util.List;
import org.elasticsearch.common.settings.Settings;
import org.elasticsearch.env.Environment;
import org.elasticsearch.node.Node;
import org.elasticsearch.transport.Netty4Plugin;

/** Runs a node that speaks HTTP. The arguments are settings: KEY=VALUE. */
public class Server extends Node {
  Server(Settings settings) {
    super(new Environment(settings, null), List.of(Netty4Plugin.class), true);
  }

  public static void main(String[] arguments) throws Exception {
    Settings.Builder settings = Settings.builder();
    for (String setting : arguments) {
      String[] parts = setting.split("=", 2);
      settings.put(parts[0], parts[1]);
    }
    Node node = new Server(settings.build()).start();
    node.client().admin().cluster().prepareHealth().setWaitForYellowStatus().get();
    System.out.println("Elasticsearch is ready");
    Thread.currentThread().join();
  }
}
