package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;

/** Walks every route that the server has, as every kind of caller, against the rules in routes.txt. */
class RouteRulesTest extends OnServer {
    private static final List<String> ROLES = List.of("VIEWER", "CONTRIBUTOR", "MEMBER", "ADMIN");

    /** The rule of each route, by its method and path. It is kept by hand, so that a new route or rule is a decision. */
    private static Map<String, String> rules() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/routes.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" +"))
                .collect(Collectors.toMap(words -> words[1] + " " + words[2], words -> words[0]));
    }

    private Map<String, String> routes() {
        Map<String, String> routes = new TreeMap<>();
        server.part(RequestMappingHandlerMapping.class).getHandlerMethods().forEach((mapping, route) -> {
            List<String> methods = mapping.getMethodsCondition().getMethods().stream()
                    .map(Enum::name)
                    .toList();
            for (String method : methods.isEmpty() ? List.of("GET") : methods) {
                mapping.getPatternValues()
                        .forEach(path -> routes.put(
                                method + " " + path,
                                AccessCheck.ruleOf(route).orElseThrow().name()));
            }
        });
        return routes;
    }

    @Test
    void everyRouteIsListedWithItsRule() throws IOException {
        Map<String, String> listed = rules();
        Map<String, String> routes = routes();
        assertThat(routes.keySet().stream()
                        .filter(route -> !routes.get(route).equals(listed.get(route)))
                        .map(route -> routes.get(route) + " " + route)
                        .collect(Collectors.joining("\n")))
                .as("routes to review, and then to add to routes.txt")
                .isEmpty();
        assertThat(listed).containsOnlyKeys(routes.keySet());
    }

    @Test
    void eachCallerGetsThroughExactlyWhereTheRuleSays() throws IOException {
        workspace.dataflow("Flow", "shared T = #table({\"A\"}, {{1}});");
        Map<String, Client> callers = new LinkedHashMap<>();
        callers.put("nobody", server.anonymous());
        callers.put("wrong token", server.anonymous().withToken("millrace_wrong"));
        Client outsider = server.newUser("outsider@" + workspace.name);
        outsider.post("/api/workspaces", Map.of("name", "Own " + workspace.name))
                .is(201);
        callers.put("outsider", outsider);
        ROLES.forEach(role -> callers.put(role, member(role)));
        callers.put("read-only", readOnly(callers.get("ADMIN")));
        callers.put("read-only admin", readOnly(admin));
        callers.put("server admin", admin);

        Map<String, String> rules = rules();
        List<String> wrong = new ArrayList<>();
        for (String route : routes().keySet()) {
            String rule = Objects.requireNonNull(rules.get(route), route);
            callers.forEach((who, client) -> {
                String expected = expected(rule, route, who);
                String outcome = outcome(client, route, expected.equals("in"));
                if (!outcome.equals(expected) && !rule.equals("ANYONE")) {
                    wrong.add(route + " as " + who + ": " + outcome + ", not " + expected);
                }
            });
        }
        assertThat(wrong).isEmpty();
    }

    private Client readOnly(Client user) {
        return server.anonymous()
                .withToken(user.post("/api/tokens", "{'label': 'x', 'readOnly': true}")
                        .is(201)
                        .json()
                        .get("secret")
                        .asString());
    }

    private static String expected(String rule, String route, String who) {
        if (who.equals("nobody") || who.equals("wrong token")) {
            return "401";
        }
        if (who.equals("outsider") && route.contains("{workspace}")) {
            return "hidden";
        }
        boolean allowed = switch (rule) {
            case "ANYONE" -> true;
            case "SIGNED_IN" -> !who.startsWith("read-only") || route.startsWith("GET");
            case "MONITOR" -> who.equals("server admin") || who.equals("read-only admin");
            case "SERVER_ADMIN" -> who.equals("server admin");
            case "COMMAND_LINE" -> false;
            default ->
                who.equals("server admin")
                        || ROLES.indexOf(who.startsWith("read-only") ? "VIEWER" : who) >= ROLES.indexOf(rule);
        };
        return allowed ? "in" : "403";
    }

    /** A request that should get in and would delete is aimed at a dataflow that is not there, or at a workspace of its own. */
    private String outcome(Client client, String route, boolean shouldGetIn) {
        String[] words = route.split(" ");
        boolean deletes = shouldGetIn && words[0].equals("DELETE");
        String target = workspace.name;
        if (deletes && words[1].endsWith("{workspace}")) {
            ServedWorkspace doomed = new ServedWorkspace(server);
            admin.put(doomed.api + "/members/admin@" + workspace.name, "{'role': 'Admin'}")
                    .is(204);
            target = doomed.name;
        }
        String path = words[1].replace("{workspace}", target)
                .replace("{dataflow}", deletes ? "Other" : "Flow")
                .replaceAll("\\{\\*?\\w+}|\\*+", "x");
        HttpResponse<Stream<String>> response =
                client.stream(words[0], path, words[0].matches("GET|DELETE") ? null : "[]");
        try (Stream<String> lines = response.body()) {
            int status = response.statusCode();
            if (status == 404 && lines.anyMatch(line -> line.contains("of which you are a member"))) {
                return "hidden";
            }
            return status == 401 || status == 403 || status >= 500 ? String.valueOf(status) : "in";
        }
    }

    @Test
    void aRouteWithoutARuleStopsTheStart() throws NoSuchMethodException {
        RequestMappingHandlerMapping routes = new RequestMappingHandlerMapping();
        routes.registerMapping(
                RequestMappingInfo.paths("/api/new").build(), new Object(), Object.class.getMethod("toString"));
        assertThatThrownBy(() -> Routing.requireRules(routes)).hasMessageContaining("has no @Needs");
    }

    @Test
    void openApiDescribesTheRoutesWithTheirRoles() {
        JsonNode paths = server.anonymous().read("/api/openapi").get("paths");
        JsonNode refresh = paths.get("/api/workspaces/{workspace}/runs").get("post");
        assertThat(refresh.get("description").asString()).contains("Contributor");
        assertThat(refresh.get("parameters").findValuesAsString("name")).containsExactlyInAnyOrder("workspace", "wait");
        assertThat(routes().keySet().stream()
                        .map(route -> route.split(" ")[1].replace("{*", "{"))
                        .filter(path -> path.matches("/(api/(?!commands|openapi)|v1.0).*")))
                .allMatch(paths::has);
    }
}
