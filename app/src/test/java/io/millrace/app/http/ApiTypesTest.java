package io.millrace.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The page's types are generated from the OpenAPI description, and carry a digest of what they were made from. */
class ApiTypesTest extends OnServer {
    @Test
    void thePagesTypesAreThoseOfThisServer() throws Exception {
        byte[] schemas = JsonMapper.shared()
                .writeValueAsBytes(server.anonymous().read("/api/openapi").at("/components/schemas"));
        Files.write(Files.createDirectories(Path.of("target")).resolve("api-schemas.json"), schemas);
        String digest =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(schemas));

        assertThat(Files.readAllLines(Path.of("../web/src/api/schemas.d.ts")).get(0))
                .as("The API has changed. Run 'npm run api' in web/, and commit src/api/schemas.d.ts")
                .endsWith(digest);
    }
}
