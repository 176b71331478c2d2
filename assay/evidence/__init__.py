"""Who is who, and the gate through which every citation passes."""
