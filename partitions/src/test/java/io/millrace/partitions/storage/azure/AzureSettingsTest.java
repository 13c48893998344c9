package io.millrace.partitions.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mashup.value.Fault;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AzureSettingsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            container=abc                                                  | Give connectionString
            container=abc endpoint=https://127.0.0.1/a                     | It has [endpoint]
            container=abc connectionString=secret sas=secret               | It has [connectionString, sas]
            connectionString=secret                                        | Name a container
            container=Sales connectionString=secret                        | Name a container
            container=abc connectionString=secret                          | cannot be understood
            container=abc connectionString=secret cacheSize=big            | cacheSize
            container=abc connectionString=secret folder=a/../b            | The folder is a path
            container=abc endpoint=http://127.0.0.1/a?sig=secret sas=x     | without a query
            container=abc endpoint=https://127.0.0.1/a identity=secret     | or 'default'
            container=abc endpoint=http://127.0.0.1/a identity=managed     | needs an https endpoint
            """)
    void aWrongSettingSaysWhatToWriteAndShowsNoSecret(String settings, String advice, @TempDir Path cache) {
        Map<String, String> values = Stream.of(settings.split(" "))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        assertThatThrownBy(() -> AzureStorage.open(values, "sales", cache))
                .isInstanceOf(Fault.class)
                .hasMessageContaining(advice)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void theCacheSizeHasAUnit() {
        assertThat(new AzureSettings(Map.of("container", "abc", "connectionString", "x", "cacheSize", "3gb"))
                        .cacheBytes())
                .isEqualTo(3L << 30);
    }
}
