package io.millrace.app.http;

import io.millrace.orchestrator.support.Version;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.PathParameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.springdoc.core.converters.ModelConverterRegistrar;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The OpenAPI description at /api/openapi, which is made from the routes and their rules. */
@Configuration(proxyBeanMethods = false)
class ApiDescription {
    private static final Pattern VARIABLE = Pattern.compile("\\{\\*?(\\w+)}");

    @Bean
    OpenAPI description(ModelConverterRegistrar converters) {
        SpringDocUtils.getConfig().addRequestWrapperToIgnore(AccessCheck.GIVEN.toArray(Class<?>[]::new));

        return new OpenAPI()
                .info(new Info().title("Millrace").version(Version.CURRENT))
                .components(new Components()
                        .schemas(new HashMap<>(ModelConverters.getInstance(true).readAll(ErrorAnswers.ErrorBody.class)))
                        .addSecuritySchemes(
                                "token",
                                new SecurityScheme()
                                        .type(SecurityScheme.Type.HTTP)
                                        .scheme("bearer"))
                        .addResponses(
                                "Refusal",
                                new ApiResponse()
                                        .description("Why it failed, and what to do.")
                                        .content(new Content()
                                                .addMediaType(
                                                        "application/json",
                                                        new MediaType().schema(new Schema<>().$ref("ErrorBody"))))));
    }

    @Bean
    OperationCustomizer rules() {
        return (operation, route) -> {
            Needs needs = Objects.requireNonNull(route.getMethodAnnotation(Needs.class));
            operation
                    .summary(Character.toUpperCase(needs.to().charAt(0))
                            + needs.to().substring(1))
                    .description("It takes " + needs.value().description() + ".")
                    .tags(List.of(route.getBeanType().getSimpleName().replaceFirst("Routes$", "")))
                    .getResponses()
                    .addApiResponse("default", new ApiResponse().$ref("Refusal"));
            return needs.value() == Access.ANYONE
                    ? operation
                    : operation.addSecurityItem(new SecurityRequirement().addList("token"));
        };
    }

    /** The access check reads some variables of a path, so the routes do not declare them. */
    @Bean
    OpenApiCustomizer pathVariables() {
        return api -> api.getPaths()
                .forEach((path, item) -> item.readOperations()
                        .forEach(operation -> VARIABLE.matcher(path)
                                .results()
                                .forEach(variable -> declare(operation, variable.group(1)))));
    }

    private static void declare(Operation operation, String name) {
        if (operation.getParameters() == null
                || operation.getParameters().stream()
                        .noneMatch(known -> known.getName().equals(name))) {
            operation.addParametersItem(new PathParameter()
                    .name(name)
                    .description("Its id or its name.")
                    .schema(new StringSchema()));
        }
    }
}
