; Searches, renames and deletes by pattern, among A.TXT, B.TXT and C.DAT.

        org     100h
%macro fcb_call 3                       ; function, FCB, and the AL that it must give
        mov     dx, %2
        dos     (%1) << 8
        expect  al, %3
%endmacro
        fcb_call 17h, rename, 0
        fcb_call 11h, pattern, 0
        expect_bytes 80h, 3, "A       BAK", 20h
        fcb_call 12h, pattern, 0
        expect_bytes 80h, 3, "B       BAK"
        expect  word [80h + 1Dh], 2
        fcb_call 12h, pattern, 0FFh
        fcb_call 13h, pattern, 0
        fcb_call 13h, pattern, 0FFh
        fcb_call 11h, extended, 0
        expect_bytes 80h, 0FFh, 0, 0, 0, 0, 0, 10h, 3, "C       DAT"
        pass
rename: db      0, "????????TXT", 0, 0, 0, 0, 0, "*       BAK"
pattern: db     0, "????????BAK"
        times   25 db 0
extended: db    0FFh, 0, 0, 0, 0, 0, 10h, 0, "???????????"
