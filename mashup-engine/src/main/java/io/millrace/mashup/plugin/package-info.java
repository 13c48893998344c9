/** What a plug-in can add, and how plug-ins are found on the class path and in folders of jars. */
package io.millrace.mashup.plugin;
