<?xml version="1.0" encoding="utf-8"?>
<!-- A device with every kind of node id and of value, written for these tests. -->
<UANodeSet xmlns="http://opcfoundation.org/UA/2011/03/UANodeSet.xsd">
  <NamespaceUris><Uri>urn:test:mixer</Uri><Uri>urn:test:vessels</Uri></NamespaceUris>
  <Models>
    <Model ModelUri="urn:test:mixer">
      <RequiredModel ModelUri="urn:test:vessels" Version="1.1" PublicationDate="2024-03-01T00:00:00Z"/>
    </Model>
  </Models>
  <Aliases>
    <Alias Alias="Boolean">i=1</Alias>
    <Alias Alias="Int16">i=4</Alias>
    <Alias Alias="UInt16">i=5</Alias>
    <Alias Alias="Int32">i=6</Alias>
    <Alias Alias="Float">i=10</Alias>
    <Alias Alias="Double">i=11</Alias>
    <Alias Alias="String">i=12</Alias>
    <Alias Alias="DateTime">i=13</Alias>
    <Alias Alias="Guid">i=14</Alias>
    <Alias Alias="ByteString">i=15</Alias>
    <Alias Alias="NodeId">i=17</Alias>
    <Alias Alias="QualifiedName">i=20</Alias>
    <Alias Alias="LocalizedText">i=21</Alias>
    <Alias Alias="Number">i=26</Alias>
    <Alias Alias="Organizes">i=35</Alias>
    <Alias Alias="HasEncoding">i=38</Alias>
    <Alias Alias="HasTypeDefinition">i=40</Alias>
    <Alias Alias="HasSubtype">i=45</Alias>
    <Alias Alias="HasProperty">i=46</Alias>
    <Alias Alias="HasComponent">i=47</Alias>
    <Alias Alias="Duration">i=290</Alias>
    <Alias Alias="UtcTime">i=294</Alias>
  </Aliases>
  <UAObjectType NodeId="ns=1;i=100" BrowseName="1:MixerType">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">ns=2;i=3</Reference>
    </References>
  </UAObjectType>
  <UADataType NodeId="ns=1;i=110" BrowseName="1:MixerAmount">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=12756</Reference>
      <Reference ReferenceType="HasEncoding">ns=1;i=111</Reference>
    </References>
    <Definition Name="1:MixerAmount" IsUnion="true">
      <Field Name="Litres" DataType="Double"/>
      <Field Name="Scoops" DataType="UInt16"/>
    </Definition>
  </UADataType>
  <UAObject NodeId="ns=1;i=111" BrowseName="Default Binary">
    <References>
      <Reference ReferenceType="HasTypeDefinition">i=76</Reference>
    </References>
  </UAObject>
  <UADataType NodeId="ns=1;i=120" BrowseName="1:MixerRecipe">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">ns=2;i=6</Reference>
      <Reference ReferenceType="HasEncoding">ns=1;i=121</Reference>
    </References>
    <Definition Name="1:MixerRecipe">
      <Field Name="Speeds" DataType="Float" ValueRank="1"/>
      <Field Name="Amount" DataType="ns=1;i=110"/>
      <Field Name="Heat" DataType="i=884"/>
      <Field Name="Note" DataType="String" IsOptional="true"/>
      <Field Name="Pause" DataType="Duration" IsOptional="true"/>
    </Definition>
  </UADataType>
  <UAObject NodeId="ns=1;i=121" BrowseName="Default Binary">
    <References>
      <Reference ReferenceType="HasTypeDefinition">i=76</Reference>
    </References>
  </UAObject>
  <UADataType NodeId="ns=1;i=130" BrowseName="1:MixerTuning">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=22</Reference>
      <Reference ReferenceType="HasEncoding">ns=1;i=131</Reference>
    </References>
    <Definition Name="1:MixerTuning">
      <Field Name="Gain" DataType="Double"/>
      <Field Name="Steps" DataType="Int16"/>
    </Definition>
  </UADataType>
  <UAObject NodeId="ns=1;i=131" BrowseName="Default Binary">
    <References>
      <Reference ReferenceType="HasTypeDefinition">i=76</Reference>
    </References>
  </UAObject>
  <UAObject NodeId="ns=1;s=Mixer" BrowseName="1:Mixer 1">
    <DisplayName Locale="de">Rührwerk</DisplayName>
    <References>
      <Reference ReferenceType="Organizes" IsForward="false">ns=2;i=1</Reference>
      <Reference ReferenceType="HasTypeDefinition">ns=1;i=100</Reference>
      <Reference ReferenceType="ns=2;i=2">ns=1;i=10</Reference>
    </References>
  </UAObject>
  <UAObject NodeId="ns=1;i=10" BrowseName="1:Drive">
    <References>
      <Reference ReferenceType="HasTypeDefinition">i=58</Reference>
    </References>
  </UAObject>
  <UAVariable NodeId="ns=1;i=11" BrowseName="1:Speed" DataType="Double" AccessLevel="3">
    <Description>Of the shaft</Description>
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;i=10</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=2368</Reference>
    </References>
    <Value><Double>12.5</Double></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=12" BrowseName="EURange" DataType="i=884">
    <References>
      <Reference ReferenceType="HasProperty" IsForward="false">ns=1;i=11</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=68</Reference>
    </References>
    <Value>
      <ExtensionObject>
        <TypeId><Identifier>i=885</Identifier></TypeId>
        <Body><Range><Low>0</Low><High>200</High></Range></Body>
      </ExtensionObject>
    </Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=13" BrowseName="EngineeringUnits" DataType="i=887">
    <References>
      <Reference ReferenceType="HasProperty" IsForward="false">ns=1;i=11</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=68</Reference>
    </References>
    <Value>
      <ExtensionObject>
        <TypeId><Identifier>i=888</Identifier></TypeId>
        <Body><EUInformation><DisplayName><Text>rpm</Text></DisplayName></EUInformation></Body>
      </ExtensionObject>
    </Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=14" BrowseName="1:Running" DataType="Boolean">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;i=10</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
  </UAVariable>
  <UAVariable NodeId="ns=1;s=Mixer.Level#1" BrowseName="1:Level" DataType="Float">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><Float>0.5</Float></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;g=09087E75-8E5E-499B-954F-F2A9603DB28A" BrowseName="1:State" DataType="ns=2;i=5" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
  </UAVariable>
  <UAVariable NodeId="ns=1;b=AAEC/w==" BrowseName="2:Maker" DataType="LocalizedText" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasProperty" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=68</Reference>
    </References>
    <Value><LocalizedText><Locale>en</Locale><Text>Stir &amp; Sons</Text></LocalizedText></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=20" BrowseName="1:Built" DataType="UtcTime" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><DateTime>2020-06-01T12:00:00+02:00</DateTime></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=21" BrowseName="1:Serviced" DataType="DateTime" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><DateTime>0001-01-01T00:00:00Z</DateTime></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=22" BrowseName="1:Rest" DataType="Duration" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><Double>1500</Double></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=23" BrowseName="1:Zones" DataType="Int16" AccessLevel="3" ValueRank="1">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><ListOfInt16><Int16>1</Int16><Int16>-2</Int16><Int16>3</Int16></ListOfInt16></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=24" BrowseName="1:Password" DataType="String" AccessLevel="2">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=25" BrowseName="1:Batches" DataType="Number">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><UInt32>7</UInt32></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=26" BrowseName="1:Door" DataType="UInt16">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=11238</Reference>
    </References>
    <Value><UInt16>1</UInt16></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=27" BrowseName="EnumValues" DataType="i=7594" ValueRank="1">
    <References>
      <Reference ReferenceType="HasProperty" IsForward="false">ns=1;i=26</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=68</Reference>
    </References>
    <Value><ListOfExtensionObject>
      <ExtensionObject>
        <TypeId><Identifier>i=7616</Identifier></TypeId>
        <Body><EnumValueType><Value>1</Value><DisplayName><Text>shut</Text></DisplayName></EnumValueType></Body>
      </ExtensionObject>
    
      <ExtensionObject>
        <TypeId><Identifier>i=7616</Identifier></TypeId>
        <Body><EnumValueType><Value>2</Value><DisplayName><Text>open</Text></DisplayName></EnumValueType></Body>
      </ExtensionObject>
    </ListOfExtensionObject></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=28" BrowseName="ValueAsText" DataType="LocalizedText">
    <References>
      <Reference ReferenceType="HasProperty" IsForward="false">ns=1;i=26</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=68</Reference>
    </References>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=30" BrowseName="1:Recipe" DataType="ns=1;i=120" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value>
      <ExtensionObject>
        <TypeId><Identifier>ns=1;i=120</Identifier></TypeId>
        <Body>
          <MixerRecipe>
            <Title>Soup</Title><State>Draining_7</State><Speeds><Float>1</Float><Float>2.5</Float></Speeds>
            <Amount><SwitchField>2</SwitchField><Scoops>4</Scoops></Amount>
            <Heat><Low>60</Low><High>80</High></Heat><Pause>250</Pause>
          </MixerRecipe>
        </Body>
      </ExtensionObject>
    </Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=31" BrowseName="1:Tuning" DataType="ns=1;i=130" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value>
      <ExtensionObject>
        <TypeId><Identifier>ns=1;i=131</Identifier></TypeId>
        <Body><MixerTuning><Gain>1.5</Gain><Steps>3</Steps></MixerTuning></Body>
      </ExtensionObject>
    </Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=32" BrowseName="1:Gain" DataType="Double" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;i=31</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=33" BrowseName="1:Steps" DataType="Int16" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;i=31</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=34" BrowseName="1:Source" DataType="NodeId" AccessLevel="3">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><NodeId><Identifier>ns=2;i=1</Identifier></NodeId></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=35" BrowseName="1:Key" DataType="ByteString">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><ByteString>AAEC</ByteString></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=36" BrowseName="1:Grid" DataType="Int32" AccessLevel="3" ValueRank="2">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value>
      <Matrix>
        <Dimensions><Int32>2</Int32><Int32>2</Int32></Dimensions>
        <Elements><Int32>1</Int32><Int32>2</Int32><Int32>3</Int32><Int32>4</Int32></Elements>
      </Matrix>
    </Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=37" BrowseName="1:Kind" DataType="QualifiedName">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><QualifiedName><NamespaceIndex>1</NamespaceIndex><Name>Paddle</Name></QualifiedName></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=38" BrowseName="1:Serial" DataType="Guid">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
      <Reference ReferenceType="HasTypeDefinition">i=63</Reference>
    </References>
    <Value><Guid><String>72962b91-fa75-4ae6-8d28-b404dc7daf63</String></Guid></Value>
  </UAVariable>
  <UAMethod NodeId="ns=1;i=40" BrowseName="1:Rinse">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
    </References>
  </UAMethod>
  <UAMethod NodeId="ns=1;i=41" BrowseName="1:Scrap" Executable="false">
    <References>
      <Reference ReferenceType="HasComponent" IsForward="false">ns=1;s=Mixer</Reference>
    </References>
  </UAMethod>
</UANodeSet>
