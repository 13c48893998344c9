/** The one policy for trying failed work again. */
package io.millrace.connectors.retry;
