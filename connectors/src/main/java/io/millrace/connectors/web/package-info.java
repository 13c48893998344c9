/** Web.Contents and Web.Headers. */
package io.millrace.connectors.web;
