; A bucket sort for vertices or faces: no comparisons, and one pass.
;
; There is a list for each of the 256 keys. Put every record in, then take them
; all out again, which leaves the lists empty for the next step.

%ifndef SORT_INC
%define SORT_INC

BUCKET_COUNT            equ 256
RECORD_LINK             equ 0           ; where a record keeps the next one
NO_RECORD               equ 0

        section .text

; sort_in: files a record under a key.
;   In:       ES = the record, BL = the key
;   Clobbers: AX, BX
sort_in:
        mov     bh, 0
        shl     bx, 1
        mov     ax, es
        xchg    ax, [buckets + bx]
        mov     [es:RECORD_LINK], ax
        ret

; sort_out: takes out the record with the lowest key.
;   Out:      ES = the record; carry set if none is left
;   Clobbers: AX, BX
sort_out:
        mov     bx, [lowest_bucket]
.search:
        cmp     word [bx], NO_RECORD
        jne     .found
        add     bx, 2
        cmp     bx, buckets_end
        jb      .search
        mov     word [lowest_bucket], buckets
        stc
        ret
.found:
        mov     [lowest_bucket], bx
        mov     es, [bx]
        mov     ax, [es:RECORD_LINK]
        mov     [bx], ax
        clc
        ret

        section .data

lowest_bucket:  dw buckets
buckets:        times BUCKET_COUNT dw NO_RECORD
buckets_end:

%endif
