/** The interface through which connectors reach files, the web and servers, with its requests, answers and credentials. */
package io.millrace.mashup.source;
