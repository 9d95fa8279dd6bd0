import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.Map;
import org.stringtemplate.v4.STGroupFile;

public class Render {
    public static void main(String[] arguments) throws Exception {
        Object tree = new ObjectMapper().readValue(new File(arguments[1]), Map.class);
        System.out.println(new STGroupFile(arguments[0]).getInstanceOf("node").add("n", tree).render());
    }
}
