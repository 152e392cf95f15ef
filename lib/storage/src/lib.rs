//! Objects in S3 or a folder.
