//! Rooms over WebSocket.
