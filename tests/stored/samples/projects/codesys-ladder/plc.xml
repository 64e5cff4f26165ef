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
<localVars><variable name="motor"><type><BOOL></BOOL>
</type>
</variable>
<variable name="toggle"><type><BOOL></BOOL>
</type>
</variable>
<variable name="echo"><type><BOOL></BOOL>
</type>
</variable>
<variable name="latched"><type><BOOL></BOOL>
</type>
</variable>
<variable name="rose"><type><BOOL></BOOL>
</type>
</variable>
<variable name="dark"><type><BOOL></BOOL>
</type>
</variable>
<variable name="fell"><type><BOOL></BOOL>
</type>
</variable>
<variable name="first"><type><BOOL></BOOL>
</type>
</variable>
<variable name="second"><type><BOOL></BOOL>
</type>
</variable>
<variable name="late"><type><BOOL></BOOL>
</type>
</variable>
<variable name="full"><type><BOOL></BOOL>
</type>
</variable>
<variable name="worked"><type><BOOL></BOOL>
</type>
</variable>
<variable name="above"><type><BOOL></BOOL>
</type>
</variable>
<variable name="settled"><type><BOOL></BOOL>
</type>
</variable>
<variable name="product"><type><INT></INT>
</type>
</variable>
<variable name="moved"><type><INT></INT>
</type>
</variable>
<variable name="passes"><type><INT></INT>
</type>
</variable>
<variable name="ends"><type><INT></INT>
</type>
</variable>
<variable name="level"><type><REAL></REAL>
</type>
</variable>
<variable name="elapsed"><type><TIME></TIME>
</type>
</variable>
<variable name="delay"><type><derived name="TOF"></derived>
</type>
</variable>
<variable name="counter"><type><derived name="CTUD"></derived>
</type>
</variable>
<variable name="filter"><type><derived name="Debounce"></derived>
</type>
</variable>
</localVars>
</interface>
<body><LD><leftPowerRail localId="1" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut formalParameter=""><relPosition x="40" y="10"></relPosition>
</connectionPointOut>
</leftPowerRail>
<contact localId="2" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<contact localId="3" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>motor</variable>
</contact>
<contact localId="4" width="40" height="20" negated="true"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="2"></connection>
<connection refLocalId="3"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>c</variable>
</contact>
<coil localId="5" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="4"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>motor</variable>
</coil>
<contact localId="6" width="40" height="20" negated="true"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>toggle</variable>
</contact>
<contact localId="7" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>b</variable>
</contact>
<coil localId="8" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="7"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>toggle</variable>
</coil>
<coil localId="9" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="7"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>echo</variable>
</coil>
<contact localId="10" width="40" height="20" edge="rising"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<coil localId="11" width="40" height="20" storage="set"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="10"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>latched</variable>
</coil>
<contact localId="12" width="40" height="20" edge="falling"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>b</variable>
</contact>
<coil localId="13" width="40" height="20" storage="reset"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="12"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>latched</variable>
</coil>
<contact localId="14" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<coil localId="15" width="40" height="20" negated="true"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="14"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>dark</variable>
</coil>
<coil localId="16" width="40" height="20" edge="rising"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="15"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>rose</variable>
</coil>
<contact localId="17" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>c</variable>
</contact>
<coil localId="18" width="40" height="20" edge="falling"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="17"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>fell</variable>
</coil>
<contact localId="19" width="40" height="20" edge="rising"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>b</variable>
</contact>
<coil localId="20" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="19"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>first</variable>
</coil>
<contact localId="21" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="19"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<coil localId="22" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="21"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>second</variable>
</coil>
<contact localId="23" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<contact localId="24" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>latched</variable>
</contact>
<inVariable localId="25" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>T#70ms</expression>
</inVariable>
<block localId="26" width="40" height="20" typeName="TOF" instanceName="delay"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="23"></connection>
<connection refLocalId="24"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PT"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="25"></connection>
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
<contact localId="27" width="40" height="20" negated="true"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="26" formalParameter="Q"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>c</variable>
</contact>
<coil localId="28" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="27"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>late</variable>
</coil>
<outVariable localId="29" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="26" formalParameter="ET"></connection>
</connectionPointIn>
<expression>elapsed</expression>
</outVariable>
<contact localId="30" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<contact localId="31" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>b</variable>
</contact>
<contact localId="32" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>fell</variable>
</contact>
<contact localId="33" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="32"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>c</variable>
</contact>
<contact localId="34" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>c</variable>
</contact>
<contact localId="35" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="34"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>rose</variable>
</contact>
<inVariable localId="36" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>9</expression>
</inVariable>
<block localId="37" width="40" height="20" typeName="CTUD" instanceName="counter"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="CU"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="30"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="CD"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="31"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="R"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="33"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="LD"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="35"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PV"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="36"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="QU"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="QD"><connectionPointOut></connectionPointOut>
</variable>
<variable formalParameter="CV"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
</block>
<coil localId="38" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="37" formalParameter="QU"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>full</variable>
</coil>
<contact localId="39" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<block localId="40" width="40" height="20" typeName="TO_INT"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="37" formalParameter="CV"></connection>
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
<inVariable localId="41" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>n</expression>
</inVariable>
<block localId="42" width="40" height="20" typeName="ADD"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="39"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="41"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="40" formalParameter="Out2"></connection>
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
<inVariable localId="43" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>3</expression>
</inVariable>
<block localId="44" width="40" height="20" typeName="MUL"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="42" formalParameter="ENO"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="42" formalParameter="Out2"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="43"></connection>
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
<outVariable localId="45" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="44" formalParameter="Out2"></connection>
</connectionPointIn>
<expression>product</expression>
</outVariable>
<coil localId="46" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="44" formalParameter="ENO"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>worked</variable>
</coil>
<contact localId="47" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>b</variable>
</contact>
<inVariable localId="48" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>10</expression>
</inVariable>
<block localId="49" width="40" height="20" typeName="GT"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="47"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="44" formalParameter="Out2"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="48"></connection>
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
<coil localId="50" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="49" formalParameter="Out2"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>above</variable>
</coil>
<inVariable localId="51" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>42</expression>
</inVariable>
<block localId="52" width="40" height="20" typeName="MOVE"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="19"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="51"></connection>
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
<outVariable localId="53" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="52" formalParameter="Out2"></connection>
</connectionPointIn>
<expression>moved</expression>
</outVariable>
<contact localId="54" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>c</variable>
</contact>
<inVariable localId="55" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>x</expression>
</inVariable>
<inVariable localId="56" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>0.1</expression>
</inVariable>
<block localId="57" width="40" height="20" typeName="MUL"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="55"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="56"></connection>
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
<inVariable localId="58" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>-2.5</expression>
</inVariable>
<inVariable localId="59" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>0.5</expression>
</inVariable>
<block localId="60" width="40" height="20" typeName="LIMIT"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="54"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="58"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="57" formalParameter="Out2"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In4"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="59"></connection>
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
<outVariable localId="61" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="60" formalParameter="Out2"></connection>
</connectionPointIn>
<expression>level</expression>
</outVariable>
<contact localId="62" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>motor</variable>
</contact>
<connector localId="63" width="40" height="20" name="on"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="62"></connection>
</connectionPointIn>
</connector>
<continuation localId="64" width="40" height="20" name="on"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
</continuation>
<block localId="65" width="40" height="20" typeName="Debounce" instanceName="filter"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="raw"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="64"></connection>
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
<coil localId="66" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="65" formalParameter="steady"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>settled</variable>
</coil>
<contact localId="67" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>rose</variable>
</contact>
<block localId="68" width="40" height="20" typeName="EXECUTE"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="67"></connection>
</connectionPointIn>
</variable>
</inputVariables>
<inOutVariables></inOutVariables>
<outputVariables><variable formalParameter="ENO"><connectionPointOut></connectionPointOut>
</variable>
</outputVariables>
<addData><data name="http://www.3s-software.com/plcopenxml/stcode"><STCode>moved := moved + n;</STCode>
</data>
</addData>
</block>
<contact localId="69" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>c</variable>
</contact>
<jump localId="70" width="40" height="20" label="skip"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="69"></connection>
</connectionPointIn>
</jump>
<contact localId="71" width="40" height="20" edge="falling"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<inVariable localId="72" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>passes</expression>
</inVariable>
<inVariable localId="73" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<block localId="74" width="40" height="20" typeName="ADD"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="71"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="72"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="73"></connection>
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
<outVariable localId="75" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="74" formalParameter="Out2"></connection>
</connectionPointIn>
<expression>passes</expression>
</outVariable>
<label localId="76" width="40" height="20" label="skip"><position x="0" y="0"></position>
</label>
<contact localId="77" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>a</variable>
</contact>
<contact localId="78" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="77"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>b</variable>
</contact>
<return localId="79" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="78"></connection>
</connectionPointIn>
</return>
<inVariable localId="80" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>ends</expression>
</inVariable>
<inVariable localId="81" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>1</expression>
</inVariable>
<block localId="82" width="40" height="20" typeName="ADD"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="EN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In2"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="80"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="In3"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="81"></connection>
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
<outVariable localId="83" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="82" formalParameter="Out2"></connection>
</connectionPointIn>
<expression>ends</expression>
</outVariable>
</LD>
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
<body><LD><leftPowerRail localId="1" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut formalParameter=""><relPosition x="40" y="10"></relPosition>
</connectionPointOut>
</leftPowerRail>
<contact localId="2" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="1"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>raw</variable>
</contact>
<inVariable localId="3" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut></connectionPointOut>
<expression>T#40ms</expression>
</inVariable>
<block localId="4" width="40" height="20" typeName="TON" instanceName="wait"><position x="0" y="0"></position>
<inputVariables><variable formalParameter="IN"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="2"></connection>
</connectionPointIn>
</variable>
<variable formalParameter="PT"><connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="3"></connection>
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
<coil localId="5" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="4" formalParameter="Q"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>steady</variable>
</coil>
<leftPowerRail localId="6" width="40" height="20"><position x="0" y="0"></position>
<connectionPointOut formalParameter=""><relPosition x="40" y="10"></relPosition>
</connectionPointOut>
</leftPowerRail>
<contact localId="7" width="40" height="20" edge="rising"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="6"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>steady</variable>
</contact>
<coil localId="8" width="40" height="20"><position x="0" y="0"></position>
<connectionPointIn><relPosition x="0" y="10"></relPosition>
<connection refLocalId="7"></connection>
</connectionPointIn>
<connectionPointOut></connectionPointOut>
<variable>rose</variable>
</coil>
</LD>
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
