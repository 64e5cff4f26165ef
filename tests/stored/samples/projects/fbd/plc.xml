<?xml version="1.0" encoding="utf-8"?>
<project xmlns="http://www.plcopen.org/xml/tc6_0201"><fileHeader companyName="Unknown" productName="Unnamed" productVersion="1" creationDateTime="2024-01-01T00:00:00"></fileHeader>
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
<body><FBD><inVariable localId="1" width="40" height="20"><position x="0" y="40"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="2" width="40" height="20"><position x="0" y="80"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<inVariable localId="3" width="40" height="20"><position x="0" y="120"></position>
<connectionPointOut></connectionPointOut>
<expression>count</expression>
</inVariable>
<block localId="4" width="40" height="20" typeName="ADD"><position x="0" y="160"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="2"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="3"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="5" width="40" height="20"><position x="0" y="200"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="6" width="40" height="20" typeName="MUL"><position x="0" y="240"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="4" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="5"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="7" width="40" height="20"><position x="0" y="280"></position>
<connectionPointOut></connectionPointOut>
<expression>2</expression>
</inVariable>
<inVariable localId="8" width="40" height="20"><position x="0" y="320"></position>
<connectionPointOut></connectionPointOut>
<expression>5</expression>
</inVariable>
<block localId="9" width="40" height="20" typeName="ADD"><position x="0" y="360"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="7"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="8"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="10" width="40" height="20" typeName="SUB"><position x="0" y="400"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="9" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="11" width="40" height="20"><position x="0" y="440"></position>
<connectionPointOut></connectionPointOut>
<expression>-20</expression>
</inVariable>
<inVariable localId="12" width="40" height="20"><position x="0" y="480"></position>
<connectionPointOut></connectionPointOut>
<expression>40</expression>
</inVariable>
<block localId="13" width="40" height="20" typeName="LIMIT"><position x="0" y="520"></position>
<inputVariables><variable formalParameter="MN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="11"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="10" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="MX"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="12"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="14" width="40" height="20"><position x="0" y="560"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="13" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>limited</expression>
</outVariable>
<inVariable localId="15" width="40" height="20"><position x="0" y="600"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="16" width="40" height="20"><position x="0" y="640"></position>
<connectionPointOut></connectionPointOut>
<expression>big</expression>
</inVariable>
<block localId="17" width="40" height="20" typeName="MUL"><position x="0" y="680"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="15"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="16"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="18" width="40" height="20"><position x="0" y="720"></position>
<connectionPointOut></connectionPointOut>
<expression>3000</expression>
</inVariable>
<block localId="19" width="40" height="20" typeName="MUL"><position x="0" y="760"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="18"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="20" width="40" height="20" typeName="INT_TO_DINT"><position x="0" y="800"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="19" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="21" width="40" height="20" typeName="ADD"><position x="0" y="840"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="17" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="20" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="22" width="40" height="20"><position x="0" y="880"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="21" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>wide</expression>
</outVariable>
<inVariable localId="23" width="40" height="20"><position x="0" y="920"></position>
<connectionPointOut></connectionPointOut>
<expression>small</expression>
</inVariable>
<inVariable localId="24" width="40" height="20"><position x="0" y="960"></position>
<connectionPointOut></connectionPointOut>
<expression>50</expression>
</inVariable>
<block localId="25" width="40" height="20" typeName="MUL"><position x="0" y="1000"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="23"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="24"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="26" width="40" height="20"><position x="0" y="1040"></position>
<connectionPointOut></connectionPointOut>
<expression>narrow</expression>
</inVariable>
<block localId="27" width="40" height="20" typeName="ADD"><position x="0" y="1080"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="26"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="25" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="28" width="40" height="20"><position x="0" y="1120"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="27" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>narrow</expression>
</outVariable>
<inVariable localId="29" width="40" height="20"><position x="0" y="1160"></position>
<connectionPointOut></connectionPointOut>
<expression>x</expression>
</inVariable>
<inVariable localId="30" width="40" height="20"><position x="0" y="1200"></position>
<connectionPointOut></connectionPointOut>
<expression>0.1</expression>
</inVariable>
<block localId="31" width="40" height="20" typeName="ADD"><position x="0" y="1240"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="29"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="30"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="32" width="40" height="20"><position x="0" y="1280"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="33" width="40" height="20" typeName="INT_TO_REAL"><position x="0" y="1320"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="32"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="34" width="40" height="20" typeName="MUL"><position x="0" y="1360"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="31" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="33" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="35" width="40" height="20" typeName="ABS"><position x="0" y="1400"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="36" width="40" height="20" typeName="SQRT"><position x="0" y="1440"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="35" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="37" width="40" height="20"><position x="0" y="1480"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="36" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>root</expression>
</outVariable>
<block localId="38" width="40" height="20" typeName="REAL_TO_LREAL"><position x="0" y="1520"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="39" width="40" height="20"><position x="0" y="1560"></position>
<connectionPointOut></connectionPointOut>
<expression>1.5</expression>
</inVariable>
<inVariable localId="40" width="40" height="20"><position x="0" y="1600"></position>
<connectionPointOut></connectionPointOut>
<expression>2.0</expression>
</inVariable>
<block localId="41" width="40" height="20" typeName="MUL"><position x="0" y="1640"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="39"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="40"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="42" width="40" height="20" typeName="DIV"><position x="0" y="1680"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="38" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="41" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="43" width="40" height="20"><position x="0" y="1720"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="42" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>precise</expression>
</outVariable>
<inVariable localId="44" width="40" height="20"><position x="0" y="1760"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="45" width="40" height="20"><position x="0" y="1800"></position>
<connectionPointOut></connectionPointOut>
<expression>0.3</expression>
</inVariable>
<block localId="46" width="40" height="20" typeName="MUL"><position x="0" y="1840"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="44"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="45"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="47" width="40" height="20"><position x="0" y="1880"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="46" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>mixed</expression>
</outVariable>
<inVariable localId="48" width="40" height="20"><position x="0" y="1920"></position>
<connectionPointOut></connectionPointOut>
<expression>-7.5</expression>
</inVariable>
<inVariable localId="49" width="40" height="20"><position x="0" y="1960"></position>
<connectionPointOut></connectionPointOut>
<expression>x</expression>
</inVariable>
<block localId="50" width="40" height="20" typeName="MAX"><position x="0" y="2000"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="48"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="49"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="51" width="40" height="20" typeName="REAL_TO_INT"><position x="0" y="2040"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="50" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="52" width="40" height="20"><position x="0" y="2080"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="51" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>rounded</expression>
</outVariable>
<block localId="53" width="40" height="20" typeName="TRUNC"><position x="0" y="2120"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="54" width="40" height="20"><position x="0" y="2160"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="53" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>whole</expression>
</outVariable>
<inVariable localId="55" width="40" height="20"><position x="0" y="2200"></position>
<connectionPointOut></connectionPointOut>
<expression>100</expression>
</inVariable>
<inVariable localId="56" width="40" height="20"><position x="0" y="2240"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="57" width="40" height="20" typeName="DIV"><position x="0" y="2280"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="55"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="56"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="58" width="40" height="20"><position x="0" y="2320"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="57" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>share</expression>
</outVariable>
<inVariable localId="59" width="40" height="20"><position x="0" y="2360"></position>
<connectionPointOut></connectionPointOut>
<expression>7</expression>
</inVariable>
<block localId="60" width="40" height="20" typeName="MOD"><position x="0" y="2400"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="59"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="61" width="40" height="20"><position x="0" y="2440"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="60" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>rest</expression>
</outVariable>
<block localId="62" width="40" height="20" typeName="INT_TO_WORD"><position x="0" y="2480"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="63" width="40" height="20"><position x="0" y="2520"></position>
<connectionPointOut></connectionPointOut>
<expression>2</expression>
</inVariable>
<block localId="64" width="40" height="20" typeName="SHL"><position x="0" y="2560"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="62" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="N"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="63"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="65" width="40" height="20"><position x="0" y="2600"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="66" width="40" height="20" typeName="ROR"><position x="0" y="2640"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="62" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="N"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="65"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="67" width="40" height="20" typeName="NOT"><position x="0" y="2680"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="66" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="68" width="40" height="20"><position x="0" y="2720"></position>
<connectionPointOut></connectionPointOut>
<expression>16#0FF0</expression>
</inVariable>
<block localId="69" width="40" height="20" typeName="AND"><position x="0" y="2760"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="67" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="68"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="70" width="40" height="20" typeName="XOR"><position x="0" y="2800"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="64" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="69" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="71" width="40" height="20"><position x="0" y="2840"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="70" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>mask</expression>
</outVariable>
<inVariable localId="72" width="40" height="20"><position x="0" y="2880"></position>
<connectionPointOut></connectionPointOut>
<expression>4</expression>
</inVariable>
<block localId="73" width="40" height="20" typeName="GT"><position x="0" y="2920"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="72"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="74" width="40" height="20"><position x="0" y="2960"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="75" width="40" height="20" typeName="ABS"><position x="0" y="3000"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="74"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="76" width="40" height="20"><position x="0" y="3040"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="77" width="40" height="20" typeName="MOD"><position x="0" y="3080"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="75" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="76"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="78" width="40" height="20"><position x="0" y="3120"></position>
<connectionPointOut></connectionPointOut>
<expression>7</expression>
</inVariable>
<inVariable localId="79" width="40" height="20"><position x="0" y="3160"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="80" width="40" height="20"><position x="0" y="3200"></position>
<connectionPointOut></connectionPointOut>
<expression>9</expression>
</inVariable>
<block localId="81" width="40" height="20" typeName="MUX"><position x="0" y="3240"></position>
<inputVariables><variable formalParameter="K"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="77" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN0"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="78"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="79"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="80"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="82" width="40" height="20"><position x="0" y="3280"></position>
<connectionPointOut></connectionPointOut>
<expression>10</expression>
</inVariable>
<block localId="83" width="40" height="20" typeName="SEL"><position x="0" y="3320"></position>
<inputVariables><variable formalParameter="G"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="73" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN0"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="82"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="81" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="84" width="40" height="20"><position x="0" y="3360"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="83" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>chosen</expression>
</outVariable>
<inVariable localId="85" width="40" height="20"><position x="0" y="3400"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<inVariable localId="86" width="40" height="20"><position x="0" y="3440"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<inVariable localId="87" width="40" height="20"><position x="0" y="3480"></position>
<connectionPointOut></connectionPointOut>
<expression>2</expression>
</inVariable>
<block localId="88" width="40" height="20" typeName="SEL"><position x="0" y="3520"></position>
<inputVariables><variable formalParameter="G"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="85"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN0"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="86"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="87"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="89" width="40" height="20"><position x="0" y="3560"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="88" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>picked</expression>
</outVariable>
<inVariable localId="90" width="40" height="20"><position x="0" y="3600"></position>
<connectionPointOut></connectionPointOut>
<expression>c</expression>
</inVariable>
<inVariable localId="91" width="40" height="20"><position x="0" y="3640"></position>
<connectionPointOut></connectionPointOut>
<expression>0.25</expression>
</inVariable>
<inVariable localId="92" width="40" height="20"><position x="0" y="3680"></position>
<connectionPointOut></connectionPointOut>
<expression>2.5</expression>
</inVariable>
<block localId="93" width="40" height="20" typeName="SEL"><position x="0" y="3720"></position>
<inputVariables><variable formalParameter="G"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="90"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN0"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="91"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="92"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="94" width="40" height="20"><position x="0" y="3760"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="93" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>level</expression>
</outVariable>
<inVariable localId="95" width="40" height="20"><position x="0" y="3800"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="96" width="40" height="20" typeName="INT_TO_STRING"><position x="0" y="3840"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="95"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="97" width="40" height="20"><position x="0" y="3880"></position>
<connectionPointOut></connectionPointOut>
<expression>'n='</expression>
</inVariable>
<block localId="98" width="40" height="20" typeName="CONCAT"><position x="0" y="3920"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="97"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="96" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="99" width="40" height="20"><position x="0" y="3960"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="100" width="40" height="20" typeName="LEFT"><position x="0" y="4000"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="98" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="L"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="99"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="101" width="40" height="20"><position x="0" y="4040"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="100" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>label</expression>
</outVariable>
<block localId="102" width="40" height="20" typeName="LEN"><position x="0" y="4080"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="98" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="103" width="40" height="20"><position x="0" y="4120"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="102" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>length</expression>
</outVariable>
<inVariable localId="104" width="40" height="20"><position x="0" y="4160"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<block localId="105" width="40" height="20" typeName="OR"><position x="0" y="4200"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="73" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2" negated="true"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="104"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="106" width="40" height="20"><position x="0" y="4240"></position>
<connectionPointOut></connectionPointOut>
<expression>T#10ms</expression>
</inVariable>
<inVariable localId="107" width="40" height="20"><position x="0" y="4280"></position>
<connectionPointOut></connectionPointOut>
<expression>4</expression>
</inVariable>
<block localId="108" width="40" height="20" typeName="MUL"><position x="0" y="4320"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="106"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="107"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="109" width="40" height="20"><position x="0" y="4360"></position>
<connectionPointOut></connectionPointOut>
<expression>T#20ms</expression>
</inVariable>
<block localId="110" width="40" height="20" typeName="ADD"><position x="0" y="4400"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="109"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="108" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="111" width="40" height="20" typeName="TON" instanceName="delay"><position x="0" y="4440"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="105" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PT"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="110" formalParameter="OUT"></connection>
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
<outVariable localId="112" width="40" height="20"><position x="0" y="4480"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="111" formalParameter="Q"></connection>
</connectionPointIn>
<expression>late</expression>
</outVariable>
<inVariable localId="113" width="40" height="20"><position x="0" y="4520"></position>
<connectionPointOut></connectionPointOut>
<expression>T#60ms</expression>
</inVariable>
<block localId="114" width="40" height="20" typeName="SUB"><position x="0" y="4560"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="113"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="111" formalParameter="ET"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="115" width="40" height="20"><position x="0" y="4600"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="114" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>left</expression>
</outVariable>
<inVariable localId="116" width="40" height="20"><position x="0" y="4640"></position>
<connectionPointOut></connectionPointOut>
<expression>T#30ms</expression>
</inVariable>
<block localId="117" width="40" height="20" typeName="GE"><position x="0" y="4680"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="111" formalParameter="ET"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="116"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="118" width="40" height="20"><position x="0" y="4720"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="117" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>overdue</expression>
</outVariable>
<inVariable localId="119" width="40" height="20"><position x="0" y="4760"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="120" width="40" height="20"><position x="0" y="4800"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<block localId="121" width="40" height="20" typeName="XOR"><position x="0" y="4840"></position>
<inputVariables><variable formalParameter="IN1" edge="rising"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="119"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2" edge="falling"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="120"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="122" width="40" height="20"><position x="0" y="4880"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="123" width="40" height="20"><position x="0" y="4920"></position>
<connectionPointOut></connectionPointOut>
<expression>7</expression>
</inVariable>
<block localId="124" width="40" height="20" typeName="EQ"><position x="0" y="4960"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="122"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="123"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inVariable localId="125" width="40" height="20"><position x="0" y="5000"></position>
<connectionPointOut></connectionPointOut>
<expression>200</expression>
</inVariable>
<block localId="126" width="40" height="20" typeName="CTU" instanceName="counter"><position x="0" y="5040"></position>
<inputVariables><variable formalParameter="CU"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="121" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="R"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="124" formalParameter="OUT"></connection>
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
<block localId="127" width="40" height="20" typeName="TO_INT"><position x="0" y="5080"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="126" formalParameter="CV"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="128" width="40" height="20"><position x="0" y="5120"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="127" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>count</expression>
</outVariable>
<inVariable localId="129" width="40" height="20"><position x="0" y="5160"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="130" width="40" height="20"><position x="0" y="5200"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<inVariable localId="131" width="40" height="20"><position x="0" y="5240"></position>
<connectionPointOut></connectionPointOut>
<expression>100</expression>
</inVariable>
<block localId="132" width="40" height="20" typeName="ADD"><position x="0" y="5280"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="129"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="130"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="131"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<block localId="133" width="40" height="20" typeName="MOVE"><position x="0" y="5320"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="132" formalParameter="ENO"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="132" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="134" width="40" height="20"><position x="0" y="5360"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="133" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>kept</expression>
</outVariable>
<outVariable localId="135" width="40" height="20"><position x="0" y="5400"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="133" formalParameter="ENO"></connection>
</connectionPointIn>
<expression>enabled</expression>
</outVariable>
<inVariable localId="136" width="40" height="20"><position x="0" y="5440"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<block localId="137" width="40" height="20" typeName="SUB"><position x="0" y="5480"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="132" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="136"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="138" width="40" height="20"><position x="0" y="5520"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="137" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>after</expression>
</outVariable>
<inVariable localId="139" width="40" height="20"><position x="0" y="5560"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<inVariable localId="140" width="40" height="20"><position x="0" y="5600"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="141" width="40" height="20"><position x="0" y="5640"></position>
<connectionPointOut></connectionPointOut>
<expression>T#50ms</expression>
</inVariable>
<block localId="142" width="40" height="20" typeName="TP" instanceName="pulse"><position x="0" y="5680"></position>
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
<outVariable localId="143" width="40" height="20"><position x="0" y="5720"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="142" formalParameter="Q"></connection>
</connectionPointIn>
<expression>pulsed</expression>
</outVariable>
<outVariable localId="144" width="40" height="20" negated="true"><position x="0" y="5760"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="142" formalParameter="ENO"></connection>
</connectionPointIn>
<expression>idle</expression>
</outVariable>
<inVariable localId="145" width="40" height="20"><position x="0" y="5800"></position>
<connectionPointOut></connectionPointOut>
<expression>c</expression>
</inVariable>
<block localId="146" width="40" height="20" typeName="Scale"><position x="0" y="5840"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="145"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="given"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="over"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="147" width="40" height="20"><position x="0" y="5880"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="146" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>tripled</expression>
</outVariable>
<outVariable localId="148" width="40" height="20"><position x="0" y="5920"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="146" formalParameter="over"></connection>
</connectionPointIn>
<expression>too_high</expression>
</outVariable>
<inVariable localId="149" width="40" height="20"><position x="0" y="5960"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="150" width="40" height="20" typeName="Middle"><position x="0" y="6000"></position>
<inputVariables><variable formalParameter="low"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="149"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="high"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="151" width="40" height="20"><position x="0" y="6040"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="150" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>between</expression>
</outVariable>
<inVariable localId="152" width="40" height="20"><position x="0" y="6080"></position>
<connectionPointOut></connectionPointOut>
<expression>b</expression>
</inVariable>
<block localId="153" width="40" height="20" typeName="Debounce" instanceName="filter"><position x="0" y="6120"></position>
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
<inVariable localId="154" width="40" height="20"><position x="0" y="6160"></position>
<connectionPointOut></connectionPointOut>
<expression>tallies</expression>
</inVariable>
<block localId="155" width="40" height="20" typeName="Tally" instanceName="tallied"><position x="0" y="6200"></position>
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
<outVariable localId="156" width="40" height="20"><position x="0" y="6240"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="155" formalParameter="odd"></connection>
</connectionPointIn>
<expression>uneven</expression>
</outVariable>
<outVariable localId="157" width="40" height="20" storage="set"><position x="0" y="6280"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="153" formalParameter="rose"></connection>
</connectionPointIn>
<expression>latched</expression>
</outVariable>
<inVariable localId="158" width="40" height="20"><position x="0" y="6320"></position>
<connectionPointOut></connectionPointOut>
<expression>a</expression>
</inVariable>
<inVariable localId="159" width="40" height="20"><position x="0" y="6360"></position>
<connectionPointOut></connectionPointOut>
<expression>c</expression>
</inVariable>
<block localId="160" width="40" height="20" typeName="AND"><position x="0" y="6400"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="158"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="159"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="161" width="40" height="20" storage="reset"><position x="0" y="6440"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="160" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>latched</expression>
</outVariable>
<inVariable localId="162" width="40" height="20"><position x="0" y="6480"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="163" width="40" height="20" typeName="ADD"><position x="0" y="6520"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="163" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="162"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="164" width="40" height="20"><position x="0" y="6560"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="163" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>running</expression>
</outVariable>
<inVariable localId="165" width="40" height="20"><position x="0" y="6600"></position>
<connectionPointOut></connectionPointOut>
<expression>12</expression>
</inVariable>
<block localId="166" width="40" height="20" typeName="MIN"><position x="0" y="6640"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6" formalParameter="OUT"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="165"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<connector localId="167" width="40" height="20" name="carry"><position x="0" y="6680"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="166" formalParameter="OUT"></connection>
</connectionPointIn>
</connector>
<continuation localId="168" width="40" height="20" name="carry"><position x="0" y="6720"></position>
<connectionPointOut></connectionPointOut>
</continuation>
<inVariable localId="169" width="40" height="20"><position x="0" y="6760"></position>
<connectionPointOut></connectionPointOut>
<expression>total</expression>
</inVariable>
<block localId="170" width="40" height="20" typeName="ADD"><position x="0" y="6800"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="168"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="169"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<inOutVariable localId="171" width="40" height="20"><position x="0" y="6840"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="170" formalParameter="OUT"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<expression>total</expression>
</inOutVariable>
<inVariable localId="172" width="40" height="20"><position x="0" y="6880"></position>
<connectionPointOut></connectionPointOut>
<expression>0</expression>
</inVariable>
<block localId="173" width="40" height="20" typeName="LT"><position x="0" y="6920"></position>
<inputVariables><variable formalParameter="IN1"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="171"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="IN2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="172"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="OUT"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<outVariable localId="174" width="40" height="20"><position x="0" y="6960"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="173" formalParameter="OUT"></connection>
</connectionPointIn>
<expression>negative</expression>
</outVariable>
</FBD>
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
<body><FBD><inVariable localId="1" width="40" height="20"><position x="0" y="40"></position>
<connectionPointOut></connectionPointOut>
<expression>T#10ms</expression>
</inVariable>
<inVariable localId="2" width="40" height="20"><position x="0" y="80"></position>
<connectionPointOut></connectionPointOut>
<expression>T#30ms</expression>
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
<expression>raw</expression>
</inVariable>
<block localId="5" width="40" height="20" typeName="TON" instanceName="wait"><position x="0" y="200"></position>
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
<outVariable localId="6" width="40" height="20"><position x="0" y="240"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="5" formalParameter="Q"></connection>
</connectionPointIn>
<expression>steady</expression>
</outVariable>
<inVariable localId="7" width="40" height="20"><position x="0" y="280"></position>
<connectionPointOut></connectionPointOut>
<expression>TRUE</expression>
</inVariable>
<block localId="8" width="40" height="20" typeName="AND"><position x="0" y="320"></position>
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
<outVariable localId="9" width="40" height="20"><position x="0" y="360"></position>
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
