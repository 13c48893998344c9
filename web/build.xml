<?xml version="1.0" encoding="UTF-8"?>
<!-- How Maven runs npm. Without a recent Node, "build" does nothing and "browser" fails. -->
<project name="web">
  <macrodef name="npm">
    <attribute name="line"/>
    <sequential>
      <exec executable="${npm}" failonerror="true"><arg line="@{line}"/></exec>
    </sequential>
  </macrodef>

  <target name="look">
    <condition property="npm" value="npm.cmd" else="npm"><os family="windows"/></condition>
    <exec executable="node" failifexecutionfails="false" resultproperty="node.status" errorproperty="node.error">
      <arg value="recent-node.js"/>
    </exec>
    <condition property="has.node"><equals arg1="${node.status}" arg2="0"/></condition>
    <uptodate property="installed" srcfile="package-lock.json" targetfile="node_modules/.package-lock.json"/>
  </target>

  <target name="excuse" depends="look" unless="has.node">
    <echo level="warning">The web page was not built, as Node 20.19 or later is not on the PATH.</echo>
  </target>

  <target name="install" depends="look" if="has.node" unless="installed">
    <npm line="ci"/>
  </target>

  <target name="test" depends="install" if="has.node" unless="${skipTests}">
    <npm line="test"/>
  </target>

  <target name="build" depends="excuse, install, test" if="has.node">
    <npm line="run check"/>
    <npm line="run build"/>
  </target>

  <target name="browser" depends="install">
    <fail unless="has.node">The browser tests need Node 20.19 or later on the PATH.</fail>
    <npm line="run build"/>
    <npm line="run browser"/>
  </target>
</project>
