package io.millrace.compute;

import io.millrace.mashup.value.Cursor;
import io.millrace.mashup.value.TypeValue;
import io.millrace.mashup.value.Value;
import java.util.List;

/** The answer to a reader's SQL. The rows stream: close them. Column names need not be distinct. */
public record QueryResult(List<String> columns, List<TypeValue> types, Cursor<Value[]> rows) {}
