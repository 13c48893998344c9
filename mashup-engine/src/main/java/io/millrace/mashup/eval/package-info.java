/** Compiles syntax trees and evaluates them lazily. */
package io.millrace.mashup.eval;
