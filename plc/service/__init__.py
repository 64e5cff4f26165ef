"""What plc run starts and watches over."""
