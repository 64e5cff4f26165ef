<?xml version="1.0" encoding="utf-8"?>
<!-- A small companion specification, written for these tests. -->
<UANodeSet xmlns="http://opcfoundation.org/UA/2011/03/UANodeSet.xsd">
  <NamespaceUris><Uri>urn:test:vessels</Uri></NamespaceUris>
  <Models>
    <Model ModelUri="urn:test:vessels" Version="1.1" PublicationDate="2024-03-01T00:00:00Z">
      <RequiredModel ModelUri="http://opcfoundation.org/UA/"/>
    </Model>
  </Models>
  <UAObject NodeId="ns=1;i=1" BrowseName="1:Vessels">
    <References>
      <Reference ReferenceType="i=35" IsForward="false">i=85</Reference>
      <Reference ReferenceType="i=40">i=61</Reference>
    </References>
  </UAObject>
  <UAReferenceType NodeId="ns=1;i=2" BrowseName="1:HasDrive">
    <References><Reference ReferenceType="i=45" IsForward="false">i=47</Reference></References>
    <InverseName>Drives</InverseName>
  </UAReferenceType>
  <UAObjectType NodeId="ns=1;i=3" BrowseName="1:VesselType" IsAbstract="true">
    <References>
      <Reference ReferenceType="i=45" IsForward="false">i=58</Reference>
      <Reference ReferenceType="i=46">ns=1;i=4</Reference>
    </References>
  </UAObjectType>
  <UAVariable NodeId="ns=1;i=4" BrowseName="1:Maker" DataType="i=21">
    <References>
      <Reference ReferenceType="i=40">i=68</Reference>
      <Reference ReferenceType="i=37">i=78</Reference>
    </References>
  </UAVariable>
  <UADataType NodeId="ns=1;i=5" BrowseName="1:VesselState">
    <References><Reference ReferenceType="i=45" IsForward="false">i=29</Reference></References>
    <Definition Name="1:VesselState">
      <Field Name="Empty" Value="1"/><Field Name="Mixing" Value="2"/><Field Name="Draining" Value="7"/>
    </Definition>
  </UADataType>
  <UADataType NodeId="ns=1;i=6" BrowseName="1:VesselStep">
    <References>
      <Reference ReferenceType="i=45" IsForward="false">i=22</Reference>
      <Reference ReferenceType="i=38">ns=1;i=7</Reference>
    </References>
    <Definition Name="1:VesselStep">
      <Field Name="Title" DataType="i=12"/><Field Name="State" DataType="ns=1;i=5"/>
    </Definition>
  </UADataType>
  <UAObject NodeId="ns=1;i=7" BrowseName="Default Binary">
    <References><Reference ReferenceType="i=40">i=76</Reference></References>
  </UAObject>
</UANodeSet>
