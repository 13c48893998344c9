/** Power BI's REST API, under /v1.0/myorg, with its paths, names and status codes. */
package io.millrace.app.http.powerbi;
