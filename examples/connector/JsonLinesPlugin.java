package example;

import io.millrace.mashup.json.JsonReader;
import io.millrace.mashup.library.Args;
import io.millrace.mashup.plugin.Connector;
import io.millrace.mashup.plugin.Plugin;
import io.millrace.mashup.source.SignIn;
import io.millrace.mashup.source.WebRequest;
import io.millrace.mashup.value.Columns;
import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.Fault;
import io.millrace.mashup.value.Lazy;
import io.millrace.mashup.value.RecordValue;
import io.millrace.mashup.value.TableValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A connector for a URL that answers with one JSON object on each line. */
public final class JsonLinesPlugin implements Plugin {
    @Override
    public List<Connector> connectors() {
        return List.of(Connector.of("JsonLines", Connector.Address.URL, SignIn.TOKEN)
                .function("JsonLines.Table(url as text, columns as list) as table", "url", JsonLinesPlugin::table));
    }

    /** Nothing is fetched until the rows are read. */
    private static TableValue table(Args args) {
        List<String> names = args.names(1);
        return TableValue.computed(
                List.of(),
                () -> Columns.untyped(names),
                columns -> Cursor.<String>of(lines(args))
                        .filter(line -> !line.isBlank())
                        .map(line -> row(line, names)));
    }

    /** The sources apply map, the credential and grants, and note what was read. */
    private static List<String> lines(Args args) {
        Path answer = args.context().sources().web(WebRequest.get(args.text(0))).body();
        try {
            return Files.readAllLines(answer);
        } catch (IOException e) {
            throw new Fault(Fault.Reason.DATA, "The answer cannot be read as UTF-8 text.", e);
        }
    }

    private static Lazy[] row(String line, List<String> names) {
        RecordValue object = JsonReader.read(line).asRecord();
        return names.stream().map(object::getOrNull).toArray(Lazy[]::new);
    }
}
