<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201"><fileHeader companyName="Unknown" productName="CODESYS" productVersion="1" creationDateTime="2024-01-01T00:00:00"></fileHeader>
<contentHeader name="Sample"></contentHeader>
<types><dataTypes></dataTypes>
<pous><pou name="Main" pouType="program"><interface><externalVars><variable name="a"><type><BOOL></BOOL>
</type>
</variable>
<variable name="b"><type><BOOL></BOOL>
</type>
</variable>
<variable name="c"><type><BOOL></BOOL>
</type>
</variable>
<variable name="n"><type><INT></INT>
</type>
</variable>
<variable name="x"><type><REAL></REAL>
</type>
</variable>
</externalVars>
<localVars><variable name="limited"><type><INT></INT>
</type>
</variable>
<variable name="rounded"><type><INT></INT>
</type>
</variable>
<variable name="share"><type><INT></INT>
</type>
</variable>
<variable name="rest"><type><INT></INT>
</type>
</variable>
<variable name="chosen"><type><INT></INT>
</type>
</variable>
<variable name="picked"><type><INT></INT>
</type>
</variable>
<variable name="length"><type><INT></INT>
</type>
</variable>
<variable name="count"><type><INT></INT>
</type>
</variable>
<variable name="kept"><type><INT></INT>
</type>
</variable>
<variable name="after"><type><INT></INT>
</type>
</variable>
<variable name="tripled"><type><INT></INT>
</type>
</variable>
<variable name="between"><type><INT></INT>
</type>
</variable>
<variable name="tallies"><type><INT></INT>
</type>
</variable>
<variable name="running"><type><INT></INT>
</type>
</variable>
<variable name="total"><type><INT></INT>
</type>
</variable>
<variable name="wide"><type><DINT></DINT>
</type>
</variable>
<variable name="whole"><type><DINT></DINT>
</type>
</variable>
<variable name="big"><type><DINT></DINT>
</type>
<initialValue><simpleValue value="70000"></simpleValue>
</initialValue>
</variable>
<variable name="narrow"><type><SINT></SINT>
</type>
</variable>
<variable name="small"><type><SINT></SINT>
</type>
<initialValue><simpleValue value="3"></simpleValue>
</initialValue>
</variable>
<variable name="root"><type><REAL></REAL>
</type>
</variable>
<variable name="mixed"><type><REAL></REAL>
</type>
</variable>
<variable name="level"><type><REAL></REAL>
</type>
</variable>
<variable name="precise"><type><LREAL></LREAL>
</type>
</variable>
<variable name="mask"><type><WORD></WORD>
</type>
</variable>
<variable name="label"><type><string></string>
</type>
</variable>
<variable name="left"><type><TIME></TIME>
</type>
</variable>
<variable name="late"><type><BOOL></BOOL>
</type>
</variable>
<variable name="overdue"><type><BOOL></BOOL>
</type>
</variable>
<variable name="enabled"><type><BOOL></BOOL>
</type>
</variable>
<variable name="pulsed"><type><BOOL></BOOL>
</type>
</variable>
<variable name="idle"><type><BOOL></BOOL>
</type>
</variable>
<variable name="too_high"><type><BOOL></BOOL>
</type>
</variable>
<variable name="uneven"><type><BOOL></BOOL>
</type>
</variable>
<variable name="latched"><type><BOOL></BOOL>
</type>
</variable>
<variable name="negative"><type><BOOL></BOOL>
</type>
</variable>
<variable name="delay"><type><derived name="TON"></derived>
</type>
</variable>
<variable name="counter"><type><derived name="CTU"></derived>
</type>
</variable>
<variable name="pulse"><type><derived name="TP"></derived>
</type>
</variable>
<variable name="filter"><type><derived name="Debounce"></derived>
</type>
</variable>
<variable name="tallied"><type><derived name="Tally"></derived>
</type>
</variable>
</localVars>
</interface>
<body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml"></xhtml></ST>
<addData><data name="http://www.3s-software.com/plcopenxml/cfc"><CFC><inVariable localId="1"><position x="0" y="4"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="2"><position x="0" y="8"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<inVariable localId="3"><position x="0" y="12"></position>
<connectionPointOut></connectionPointOut>
<expression>count</expression>
</inVariable>
<block localId="4" executionOrderId="1" typeName="ADD"><position x="0" y="16"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="2"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="3"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="5"><position x="0" y="20"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="6" executionOrderId="2" typeName="MUL"><position x="0" y="24"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="4" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="5"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="7"><position x="0" y="28"></position>
<connectionPointOut></connectionPointOut>
<expression>2</expression>
</inVariable>
<inVariable localId="8"><position x="0" y="32"></position>
<connectionPointOut></connectionPointOut>
<expression>5</expression>
</inVariable>
<block localId="9" executionOrderId="3" typeName="ADD"><position x="0" y="36"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="7"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="8"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="10" executionOrderId="4" typeName="SUB"><position x="0" y="40"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="9" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="11"><position x="0" y="44"></position>
<connectionPointOut></connectionPointOut>
<expression>-20</expression>
</inVariable>
<inVariable localId="12"><position x="0" y="48"></position>
<connectionPointOut></connectionPointOut>
<expression>40</expression>
</inVariable>
<block localId="13" executionOrderId="5" typeName="LIMIT"><position x="0" y="52"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="11"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="10" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="12"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="14" executionOrderId="6"><position x="0" y="56"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="13" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>limited</expression>
</outVariable>
<inVariable localId="15"><position x="0" y="60"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="16"><position x="0" y="64"></position>
<connectionPointOut></connectionPointOut>
<expression>big</expression>
</inVariable>
<block localId="17" executionOrderId="7" typeName="MUL"><position x="0" y="68"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="15"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="16"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="18"><position x="0" y="72"></position>
<connectionPointOut></connectionPointOut>
<expression>3000</expression>
</inVariable>
<block localId="19" executionOrderId="8" typeName="MUL"><position x="0" y="76"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="18"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="20" executionOrderId="9" typeName="INT_TO_DINT"><position x="0" y="80"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="19" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="21" executionOrderId="10" typeName="ADD"><position x="0" y="84"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="17" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="20" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="22" executionOrderId="11"><position x="0" y="88"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="21" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>wide</expression>
</outVariable>
<inVariable localId="23"><position x="0" y="92"></position>
<connectionPointOut></connectionPointOut>
<expression>small</expression>
</inVariable>
<inVariable localId="24"><position x="0" y="96"></position>
<connectionPointOut></connectionPointOut>
<expression>50</expression>
</inVariable>
<block localId="25" executionOrderId="12" typeName="MUL"><position x="0" y="100"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="23"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="24"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="26"><position x="0" y="104"></position>
<connectionPointOut></connectionPointOut>
<expression>narrow</expression>
</inVariable>
<block localId="27" executionOrderId="13" typeName="ADD"><position x="0" y="108"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="26"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="25" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="28" executionOrderId="14"><position x="0" y="112"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="27" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>narrow</expression>
</outVariable>
<inVariable localId="29"><position x="0" y="116"></position>
<connectionPointOut></connectionPointOut>
<expression>x</expression>
</inVariable>
<inVariable localId="30"><position x="0" y="120"></position>
<connectionPointOut></connectionPointOut>
<expression>0.1</expression>
</inVariable>
<block localId="31" executionOrderId="15" typeName="ADD"><position x="0" y="124"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="29"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="30"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="32"><position x="0" y="128"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="33" executionOrderId="16" typeName="INT_TO_REAL"><position x="0" y="132"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="32"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="34" executionOrderId="17" typeName="MUL"><position x="0" y="136"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="31" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="33" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="35" executionOrderId="18" typeName="ABS"><position x="0" y="140"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="36" executionOrderId="19" typeName="SQRT"><position x="0" y="144"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="35" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="37" executionOrderId="20"><position x="0" y="148"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="36" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>root</expression>
</outVariable>
<block localId="38" executionOrderId="21" typeName="REAL_TO_LREAL"><position x="0" y="152"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="39"><position x="0" y="156"></position>
<connectionPointOut></connectionPointOut>
<expression>1.5</expression>
</inVariable>
<inVariable localId="40"><position x="0" y="160"></position>
<connectionPointOut></connectionPointOut>
<expression>2.0</expression>
</inVariable>
<block localId="41" executionOrderId="22" typeName="MUL"><position x="0" y="164"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="39"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="40"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="42" executionOrderId="23" typeName="DIV"><position x="0" y="168"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="38" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="41" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="43" executionOrderId="24"><position x="0" y="172"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="42" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>precise</expression>
</outVariable>
<inVariable localId="44"><position x="0" y="176"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="45"><position x="0" y="180"></position>
<connectionPointOut></connectionPointOut>
<expression>0.3</expression>
</inVariable>
<block localId="46" executionOrderId="25" typeName="MUL"><position x="0" y="184"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="44"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="45"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="47" executionOrderId="26"><position x="0" y="188"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="46" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>mixed</expression>
</outVariable>
<inVariable localId="48"><position x="0" y="192"></position>
<connectionPointOut></connectionPointOut>
<expression>-7.5</expression>
</inVariable>
<inVariable localId="49"><position x="0" y="196"></position>
<connectionPointOut></connectionPointOut>
<expression>x</expression>
</inVariable>
<block localId="50" executionOrderId="27" typeName="MAX"><position x="0" y="200"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="48"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="49"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="51" executionOrderId="28" typeName="REAL_TO_INT"><position x="0" y="204"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="50" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="52" executionOrderId="29"><position x="0" y="208"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="51" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>rounded</expression>
</outVariable>
<block localId="53" executionOrderId="30" typeName="TRUNC"><position x="0" y="212"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="54" executionOrderId="31"><position x="0" y="216"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="53" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>whole</expression>
</outVariable>
<inVariable localId="55"><position x="0" y="220"></position>
<connectionPointOut></connectionPointOut>
<expression>100</expression>
</inVariable>
<inVariable localId="56"><position x="0" y="224"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="57" executionOrderId="32" typeName="DIV"><position x="0" y="228"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="55"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="56"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="58" executionOrderId="33"><position x="0" y="232"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="57" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>share</expression>
</outVariable>
<inVariable localId="59"><position x="0" y="236"></position>
<connectionPointOut></connectionPointOut>
<expression>7</expression>
</inVariable>
<block localId="60" executionOrderId="34" typeName="MOD"><position x="0" y="240"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="59"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="61" executionOrderId="35"><position x="0" y="244"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="60" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>rest</expression>
</outVariable>
<block localId="62" executionOrderId="36" typeName="INT_TO_WORD"><position x="0" y="248"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="63"><position x="0" y="252"></position>
<connectionPointOut></connectionPointOut>
<expression>2</expression>
</inVariable>
<block localId="64" executionOrderId="37" typeName="SHL"><position x="0" y="256"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="62" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="63"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="65"><position x="0" y="260"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="66" executionOrderId="38" typeName="ROR"><position x="0" y="264"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="62" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="65"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="67" executionOrderId="39" typeName="NOT"><position x="0" y="268"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="66" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="68"><position x="0" y="272"></position>
<connectionPointOut></connectionPointOut>
<expression>16#0FF0</expression>
</inVariable>
<block localId="69" executionOrderId="40" typeName="AND"><position x="0" y="276"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="67" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="68"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="70" executionOrderId="41" typeName="XOR"><position x="0" y="280"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="64" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="69" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="71" executionOrderId="42"><position x="0" y="284"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="70" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>mask</expression>
</outVariable>
<inVariable localId="72"><position x="0" y="288"></position>
<connectionPointOut></connectionPointOut>
<expression>4</expression>
</inVariable>
<block localId="73" executionOrderId="43" typeName="GT"><position x="0" y="292"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="72"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="74"><position x="0" y="296"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="75" executionOrderId="44" typeName="ABS"><position x="0" y="300"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="74"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="76"><position x="0" y="304"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="77" executionOrderId="45" typeName="MOD"><position x="0" y="308"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="75" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="76"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="78"><position x="0" y="312"></position>
<connectionPointOut></connectionPointOut>
<expression>7</expression>
</inVariable>
<inVariable localId="79"><position x="0" y="316"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="80"><position x="0" y="320"></position>
<connectionPointOut></connectionPointOut>
<expression>9</expression>
</inVariable>
<block localId="81" executionOrderId="46" typeName="MUX"><position x="0" y="324"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="77" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="78"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="79"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In4"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="80"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="82"><position x="0" y="328"></position>
<connectionPointOut></connectionPointOut>
<expression>10</expression>
</inVariable>
<block localId="83" executionOrderId="47" typeName="SEL"><position x="0" y="332"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="73" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="82"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="81" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="84" executionOrderId="48"><position x="0" y="336"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="83" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>chosen</expression>
</outVariable>
<inVariable localId="85"><position x="0" y="340"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<inVariable localId="86"><position x="0" y="344"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<inVariable localId="87"><position x="0" y="348"></position>
<connectionPointOut></connectionPointOut>
<expression>2</expression>
</inVariable>
<block localId="88" executionOrderId="49" typeName="SEL"><position x="0" y="352"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="85"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="86"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="87"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="89" executionOrderId="50"><position x="0" y="356"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="88" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>picked</expression>
</outVariable>
<inVariable localId="90"><position x="0" y="360"></position>
<connectionPointOut></connectionPointOut>
<expression>c</expression>
</inVariable>
<inVariable localId="91"><position x="0" y="364"></position>
<connectionPointOut></connectionPointOut>
<expression>0.25</expression>
</inVariable>
<inVariable localId="92"><position x="0" y="368"></position>
<connectionPointOut></connectionPointOut>
<expression>2.5</expression>
</inVariable>
<block localId="93" executionOrderId="51" typeName="SEL"><position x="0" y="372"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="90"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="91"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="92"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="94" executionOrderId="52"><position x="0" y="376"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="93" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>level</expression>
</outVariable>
<inVariable localId="95"><position x="0" y="380"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="96" executionOrderId="53" typeName="INT_TO_STRING"><position x="0" y="384"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="95"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="97"><position x="0" y="388"></position>
<connectionPointOut></connectionPointOut>
<expression>'n='</expression>
</inVariable>
<block localId="98" executionOrderId="54" typeName="CONCAT"><position x="0" y="392"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="97"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="96" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="99"><position x="0" y="396"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="100" executionOrderId="55" typeName="LEFT"><position x="0" y="400"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="98" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="99"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="101" executionOrderId="56"><position x="0" y="404"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="100" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>label</expression>
</outVariable>
<block localId="102" executionOrderId="57" typeName="LEN"><position x="0" y="408"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="98" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="103" executionOrderId="58"><position x="0" y="412"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="102" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>length</expression>
</outVariable>
<inVariable localId="104"><position x="0" y="416"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<block localId="105" executionOrderId="59" typeName="OR"><position x="0" y="420"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="73" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2" negated="true"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="104"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="106"><position x="0" y="424"></position>
<connectionPointOut></connectionPointOut>
<expression>T#10ms</expression>
</inVariable>
<inVariable localId="107"><position x="0" y="428"></position>
<connectionPointOut></connectionPointOut>
<expression>4</expression>
</inVariable>
<block localId="108" executionOrderId="60" typeName="MUL"><position x="0" y="432"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="106"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="107"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="109"><position x="0" y="436"></position>
<connectionPointOut></connectionPointOut>
<expression>T#20ms</expression>
</inVariable>
<block localId="110" executionOrderId="61" typeName="ADD"><position x="0" y="440"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="109"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="108" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="111" executionOrderId="62" typeName="TON" instanceName="delay"><position x="0" y="444"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="105" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PT"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="110" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Q"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="ET"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="112" executionOrderId="63"><position x="0" y="448"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="111" formalParameter="Q"></connection>
</connectionPointIn>
<expression>late</expression>
</outVariable>
<inVariable localId="113"><position x="0" y="452"></position>
<connectionPointOut></connectionPointOut>
<expression>T#60ms</expression>
</inVariable>
<block localId="114" executionOrderId="64" typeName="SUB"><position x="0" y="456"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="113"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="111" formalParameter="ET"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="115" executionOrderId="65"><position x="0" y="460"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="114" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>left</expression>
</outVariable>
<inVariable localId="116"><position x="0" y="464"></position>
<connectionPointOut></connectionPointOut>
<expression>T#30ms</expression>
</inVariable>
<block localId="117" executionOrderId="66" typeName="GE"><position x="0" y="468"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="111" formalParameter="ET"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="116"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="118" executionOrderId="67"><position x="0" y="472"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="117" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>overdue</expression>
</outVariable>
<inVariable localId="119"><position x="0" y="476"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="120"><position x="0" y="480"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<block localId="121" executionOrderId="68" typeName="XOR"><position x="0" y="484"></position>
<inputVariables><variable formalParameter="In1" edge="rising"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="119"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2" edge="falling"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="120"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="122"><position x="0" y="488"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="123"><position x="0" y="492"></position>
<connectionPointOut></connectionPointOut>
<expression>7</expression>
</inVariable>
<block localId="124" executionOrderId="69" typeName="EQ"><position x="0" y="496"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="122"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="123"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="125"><position x="0" y="500"></position>
<connectionPointOut></connectionPointOut>
<expression>200</expression>
</inVariable>
<block localId="126" executionOrderId="70" typeName="CTU" instanceName="counter"><position x="0" y="504"></position>
<inputVariables><variable formalParameter="CU"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="121" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="R"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="124" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PV"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="125"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Q"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="CV"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="127" executionOrderId="71" typeName="TO_INT"><position x="0" y="508"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="126" formalParameter="CV"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="128" executionOrderId="72"><position x="0" y="512"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="127" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>count</expression>
</outVariable>
<inVariable localId="129"><position x="0" y="516"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="130"><position x="0" y="520"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="131"><position x="0" y="524"></position>
<connectionPointOut></connectionPointOut>
<expression>100</expression>
</inVariable>
<block localId="132" executionOrderId="73" typeName="ADD"><position x="0" y="528"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="129"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="130"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="131"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="Out2"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="133" executionOrderId="74" typeName="MOVE"><position x="0" y="532"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="132" formalParameter="ENO"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="132" formalParameter="Out2"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="Out2"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="134" executionOrderId="75"><position x="0" y="536"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="133" formalParameter="Out2"></connection>
</connectionPointIn>
<expression>kept</expression>
</outVariable>
<outVariable localId="135" executionOrderId="76"><position x="0" y="540"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="133" formalParameter="ENO"></connection>
</connectionPointIn>
<expression>enabled</expression>
</outVariable>
<inVariable localId="136"><position x="0" y="544"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<block localId="137" executionOrderId="77" typeName="SUB"><position x="0" y="548"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="132" formalParameter="Out2"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="136"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="138" executionOrderId="78"><position x="0" y="552"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="137" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>after</expression>
</outVariable>
<inVariable localId="139"><position x="0" y="556"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<inVariable localId="140"><position x="0" y="560"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="141"><position x="0" y="564"></position>
<connectionPointOut></connectionPointOut>
<expression>T#50ms</expression>
</inVariable>
<block localId="142" executionOrderId="79" typeName="TP" instanceName="pulse"><position x="0" y="568"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="139"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN" negated="true"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="140"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PT"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="141"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="Q"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="ET"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="143" executionOrderId="80"><position x="0" y="572"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="142" formalParameter="Q"></connection>
</connectionPointIn>
<expression>pulsed</expression>
</outVariable>
<outVariable localId="144" executionOrderId="81" negated="true"><position x="0" y="576"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="142" formalParameter="ENO"></connection>
</connectionPointIn>
<expression>idle</expression>
</outVariable>
<inVariable localId="145"><position x="0" y="580"></position>
<connectionPointOut></connectionPointOut>
<expression>c</expression>
</inVariable>
<block localId="146" executionOrderId="82" typeName="Scale"><position x="0" y="584"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="145"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="given"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="Scale"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="over"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="147" executionOrderId="83"><position x="0" y="588"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="146" formalParameter="Scale"></connection>
</connectionPointIn>
<expression>tripled</expression>
</outVariable>
<outVariable localId="148" executionOrderId="84"><position x="0" y="592"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="146" formalParameter="over"></connection>
</connectionPointIn>
<expression>too_high</expression>
</outVariable>
<inVariable localId="149"><position x="0" y="596"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="150" executionOrderId="85" typeName="Middle"><position x="0" y="600"></position>
<inputVariables><variable formalParameter="low"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="149"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="high"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Middle"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="151" executionOrderId="86"><position x="0" y="604"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="150" formalParameter="Middle"></connection>
</connectionPointIn>
<expression>between</expression>
</outVariable>
<inVariable localId="152"><position x="0" y="608"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<block localId="153" executionOrderId="87" typeName="Debounce" instanceName="filter"><position x="0" y="612"></position>
<inputVariables><variable formalParameter="raw"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="152"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="steady"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="rose"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="154"><position x="0" y="616"></position>
<connectionPointOut></connectionPointOut>
<expression>tallies</expression>
</inVariable>
<block localId="155" executionOrderId="88" typeName="Tally" instanceName="tallied"><position x="0" y="620"></position>
<inputVariables><variable formalParameter="go"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="153" formalParameter="rose"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="sum"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="154"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="odd"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="156" executionOrderId="89"><position x="0" y="624"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="155" formalParameter="odd"></connection>
</connectionPointIn>
<expression>uneven</expression>
</outVariable>
<outVariable localId="157" executionOrderId="90" storage="set"><position x="0" y="628"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="153" formalParameter="rose"></connection>
</connectionPointIn>
<expression>latched</expression>
</outVariable>
<inVariable localId="158"><position x="0" y="632"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="159"><position x="0" y="636"></position>
<connectionPointOut></connectionPointOut>
<expression>c</expression>
</inVariable>
<block localId="160" executionOrderId="91" typeName="AND"><position x="0" y="640"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="158"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="159"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="161" executionOrderId="92" storage="reset"><position x="0" y="644"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="160" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>latched</expression>
</outVariable>
<inVariable localId="162"><position x="0" y="648"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="163" executionOrderId="93" typeName="ADD"><position x="0" y="652"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="163" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="162"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="164" executionOrderId="94"><position x="0" y="656"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="163" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>running</expression>
</outVariable>
<inVariable localId="165"><position x="0" y="660"></position>
<connectionPointOut></connectionPointOut>
<expression>12</expression>
</inVariable>
<block localId="166" executionOrderId="95" typeName="MIN"><position x="0" y="664"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="Out1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="165"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<connector localId="167" name="carry"><position x="0" y="668"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="166" formalParameter="Out1"></connection>
</connectionPointIn>
</connector>
<continuation localId="168" name="carry"><position x="0" y="672"></position>
<connectionPointOut></connectionPointOut>
</continuation>
<inVariable localId="169"><position x="0" y="676"></position>
<connectionPointOut></connectionPointOut>
<expression>total</expression>
</inVariable>
<block localId="170" executionOrderId="96" typeName="ADD"><position x="0" y="680"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="168"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="169"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inOutVariable localId="171" executionOrderId="97"><position x="0" y="684"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="170" formalParameter="Out1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<expression>total</expression>
</inOutVariable>
<inVariable localId="172"><position x="0" y="688"></position>
<connectionPointOut></connectionPointOut>
<expression>0</expression>
</inVariable>
<block localId="173" executionOrderId="98" typeName="LT"><position x="0" y="692"></position>
<inputVariables><variable formalParameter="In1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="171"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="172"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Out1"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="174" executionOrderId="99"><position x="0" y="696"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="173" formalParameter="Out1"></connection>
</connectionPointIn>
<expression>negative</expression>
</outVariable>
</CFC>
</data>
</addData>
</body>
</pou>
<pou name="Scale" pouType="function"><interface><returnType><INT></INT>
</returnType>
<inputVars><variable name="given"><type><INT></INT>
</type>
</variable>
<variable name="factor"><type><INT></INT>
</type>
<initialValue><simpleValue value="3"></simpleValue>
</initialValue>
</variable>
</inputVars>
<outputVars><variable name="over"><type><BOOL></BOOL>
</type>
</variable>
</outputVars>
<localVars></localVars>
</interface>
<body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">Scale := given * factor; over := Scale &gt; 20;</xhtml></ST>
</body>
</pou>
<pou name="Tally" pouType="functionBlock"><interface><inputVars><variable name="go"><type><BOOL></BOOL>
</type>
</variable>
</inputVars>
<inOutVars><variable name="sum"><type><INT></INT>
</type>
</variable>
</inOutVars>
<outputVars><variable name="odd"><type><BOOL></BOOL>
</type>
</variable>
</outputVars>
<localVars></localVars>
</interface>
<body><ST><xhtml xmlns="http://www.w3.org/1999/xhtml">IF go THEN sum := sum + 1; END_IF; odd := sum MOD 2 = 1;</xhtml></ST>
</body>
</pou>
<pou name="Debounce" pouType="functionBlock"><interface><inputVars><variable name="raw"><type><BOOL></BOOL>
</type>
</variable>
</inputVars>
<outputVars><variable name="steady"><type><BOOL></BOOL>
</type>
</variable>
<variable name="rose"><type><BOOL></BOOL>
</type>
</variable>
</outputVars>
<localVars><variable name="wait"><type><derived name="TON"></derived>
</type>
</variable>
</localVars>
</interface>
<body><FBD><inVariable localId="1" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>T#10ms</expression>
</inVariable>
<inVariable localId="2" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>T#30ms</expression>
</inVariable>
<block localId="3" width="40" height="20" typeName="ADD"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="2"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="4" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>raw</expression>
</inVariable>
<block localId="5" width="40" height="20" typeName="TON" instanceName="wait"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="4"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PT"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="3" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="Q"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="ET"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="6" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="5" formalParameter="Q"></connection>
</connectionPointIn>
<expression>steady</expression>
</outVariable>
<inVariable localId="7" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>TRUE</expression>
</inVariable>
<block localId="8" width="40" height="20" typeName="AND"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="IN1" edge="rising"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="5" formalParameter="Q"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="7"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="9" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="8" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>rose</expression>
</outVariable>
</FBD>
</body>
</pou>
<pou name="Middle" pouType="function"><interface><returnType><INT></INT>
</returnType>
<inputVars><variable name="low"><type><INT></INT>
</type>
</variable>
<variable name="high"><type><INT></INT>
</type>
</variable>
</inputVars>
<localVars></localVars>
</interface>
<body><FBD><inVariable localId="1" width="40" height="20"><position x="0" y="40"></position>
<connectionPointOut></connectionPointOut>
<expression>low</expression>
</inVariable>
<inVariable localId="2" width="40" height="20"><position x="0" y="80"></position>
<connectionPointOut></connectionPointOut>
<expression>high</expression>
</inVariable>
<block localId="3" width="40" height="20" typeName="ADD"><position x="0" y="120"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="2"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="4" width="40" height="20"><position x="0" y="160"></position>
<connectionPointOut></connectionPointOut>
<expression>2</expression>
</inVariable>
<block localId="5" width="40" height="20" typeName="DIV"><position x="0" y="200"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="3" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="4"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="6" width="40" height="20"><position x="0" y="240"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="5" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>Middle</expression>
</outVariable>
</FBD>
</body>
</pou>
</pous>
</types>
<instances><configurations><configuration name="Config0"><resource name="Res0"><task name="task0" priority="0" interval="T#10ms"><pouInstance name="the_Main" typeName="Main"></pouInstance>
</task>
</resource>
<globalVars><variable name="a"><type><BOOL></BOOL>
</type>
</variable>
<variable name="b"><type><BOOL></BOOL>
</type>
</variable>
<variable name="c"><type><BOOL></BOOL>
</type>
</variable>
<variable name="n"><type><INT></INT>
</type>
</variable>
<variable name="x"><type><REAL></REAL>
</type>
</variable>
</globalVars>
</configuration>
</configurations>
</instances>
</project>
