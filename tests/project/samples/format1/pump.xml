<?xml version="1.0" encoding="utf-8"?>
<UANodeSet xmlns="http://opcfoundation.org/UA/2011/03/UANodeSet.xsd">
  <NamespaceUris><Uri>urn:sample:pump</Uri></NamespaceUris>
  <UAObject NodeId="ns=1;i=1" BrowseName="1:Pump">
    <References><Reference ReferenceType="i=35" IsForward="false">i=85</Reference></References>
  </UAObject>
  <UAVariable NodeId="ns=1;i=2" BrowseName="1:Flow" DataType="i=11" AccessLevel="3">
    <References><Reference ReferenceType="i=47" IsForward="false">ns=1;i=1</Reference></References>
    <Value><Double>2.5</Double></Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=3" BrowseName="1:Running" DataType="i=1">
    <References><Reference ReferenceType="i=47" IsForward="false">ns=1;i=1</Reference></References>
  </UAVariable>
</UANodeSet>
