/** The root of every failure that Millrace explains to its users, with the codes and remedies that programs act on. */
package io.millrace.mashup.error;
