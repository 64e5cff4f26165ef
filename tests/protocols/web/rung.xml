<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201" xmlns:xhtml="http://www.w3.org/1999/xhtml">
  <types><pous><pou name="main" pouType="program">
    <interface><localVars>
      <variable name="button" address="%IX0.0"><type><BOOL/></type></variable>
      <variable name="lamp" address="%QX0.0"><type><BOOL/></type></variable>
    </localVars></interface>
    <body><LD>
      <comment localId="1" width="200" height="30">
        <position x="40" y="0"/><content><xhtml:p>One &lt;rung&gt;</xhtml:p></content>
      </comment>
      <leftPowerRail localId="2" width="3" height="40">
        <position x="40" y="50"/>
        <connectionPointOut formalParameter=""><relPosition x="3" y="20"/></connectionPointOut>
      </leftPowerRail>
      <contact localId="3" width="21" height="16">
        <position x="100" y="62"/>
        <connectionPointIn><relPosition x="0" y="8"/><connection refLocalId="2"/></connectionPointIn>
        <connectionPointOut><relPosition x="21" y="8"/></connectionPointOut>
        <variable>button</variable>
      </contact>
      <coil localId="4" width="21" height="16">
        <position x="200" y="62"/>
        <connectionPointIn><relPosition x="0" y="8"/><connection refLocalId="3"/></connectionPointIn>
        <variable>lamp</variable>
      </coil>
    </LD></body>
  </pou></pous></types>
</project>
