package io.millrace.app.http.api;

import io.millrace.app.http.Access;
import io.millrace.app.http.Needs;
import io.millrace.mashup.plugin.Connector;
import io.millrace.mashup.plugin.Plugins;
import io.millrace.mashup.source.SignIn;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** What the server's connectors say of themselves, those of plug-ins too. */
@RestController
final class ConnectorRoutes {
    record Connectors(List<ShownConnector> connectors, List<SignInForm> signIns) {}

    /** @param type as in a source of the lineage */
    record ShownConnector(String type, Connector.Address address, List<SignIn> signIns, List<String> functions) {}

    record SignInForm(SignIn id, String label, List<SignIn.FormField> fields) {}

    @Needs(value = Access.SIGNED_IN, to = "list the connectors and their forms of sign-in")
    @GetMapping("/api/connectors")
    Connectors connectors() {
        return new Connectors(
                Plugins.installed().connectors().stream()
                        .map(ConnectorRoutes::shown)
                        .toList(),
                Stream.of(SignIn.values())
                        .map(form -> new SignInForm(form, form.label(), form.fields()))
                        .toList());
    }

    private static ShownConnector shown(Connector connector) {
        List<String> functions = connector.functions().stream()
                .filter(function -> function.body() != null)
                .map(Connector.Function::name)
                .toList();
        return new ShownConnector(connector.type(), connector.address(), connector.signIns(), functions);
    }
}
